// Moves mentions from the Aspect `name` to `new_name`, and marks the scores that they change as stale.
UNWIND $keys AS key
MATCH (:Review {key: key})-[:REVIEWS]->(p:Product)
WITH DISTINCT p
SET p.stale = true;

MATCH (g:AspectGraph)
SET g.stale = true, g.themed = null, g.theme_snapshot = null;

UNWIND $rows AS row
WITH DISTINCT row.new_name AS name
MERGE (a:Aspect {name: name})
ON CREATE SET a.aspectgraph = true;

UNWIND $rows AS row
WITH DISTINCT row.key AS key, row.name AS name, row.new_name AS new_name, coalesce(row.aspect, '') AS aspect,
     coalesce(row.opinion, '') AS opinion, coalesce(row.category, '') AS category
MATCH (r:Review {key: key})
MATCH (target:Aspect {name: new_name})
WITH r, target, name, aspect, opinion, category
MATCH (r)-[old:MENTIONS]->(a:Aspect)
WHERE a.name = name AND coalesce(old.aspect, '') = aspect AND coalesce(old.opinion, '') = opinion
  AND coalesce(old.category, '') = category
CREATE (r)-[moved:MENTIONS]->(target)
SET moved += properties(old)
DELETE old;
