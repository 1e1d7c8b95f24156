// How similar are these reviews to their topics?
UNWIND $keys AS key
MATCH (r:Review {key: key})
WITH r, key
MATCH (r)-[h:HAS_TOPIC]->(:Topic)
RETURN key, sum(h.weight * h.typical) AS similarity
