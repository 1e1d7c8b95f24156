// Changes reviews' keys, fields and products, keeps their mentions, and marks the scores that they change as stale.
// No row's new key is another row's stored key, so running it twice does no harm.
UNWIND $rows AS row
WITH row WHERE row.stored_key <> row.key
WITH row.stored_key AS stored_key, row.key AS key
MATCH (r:Review {key: stored_key})
SET r.key = key;

UNWIND $rows AS row
MATCH (:Review {key: row.key})-[link:REVIEWS]->(p:Product)
WITH row, link, p
WHERE row.product IS NULL OR p.id <> row.product
SET p.stale = true
DELETE link;

UNWIND $ids AS id
MATCH (p:Product {id: id})
WHERE p.stale IS NULL
SET p.stale = true;

MATCH (g:AspectGraph)
SET g.stale = true;

UNWIND $rows AS row
MATCH (r:Review {key: row.key})
SET r += row.properties, r.date = date(row.date)
WITH r, row
MATCH (p:Product {id: row.product})
WHERE NOT (r)-[:REVIEWS]->(:Product)
CREATE (r)-[:REVIEWS]->(p);
