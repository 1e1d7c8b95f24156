UNWIND $keys AS key
MATCH (:Review {key: key})-[old:HAS_TOPIC]->(:Topic)
DELETE old;

UNWIND $keys AS key
MATCH (r:Review {key: key})
SET r.topics = null;
