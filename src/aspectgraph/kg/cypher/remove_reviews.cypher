// Removes reviews with their mentions, and marks the scores that they change as stale.
UNWIND $keys AS key
MATCH (:Review {key: key})-[:REVIEWS]->(p:Product)
WITH DISTINCT p
SET p.stale = true;

MATCH (g:AspectGraph)
SET g.stale = true;

UNWIND $keys AS key
MATCH (r:Review {key: key})
DETACH DELETE r;
