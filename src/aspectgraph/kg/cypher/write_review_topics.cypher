UNWIND $rows AS row
MATCH (r:Review {key: row.key})
WHERE r.topics IS NULL
SET r.topics = true
WITH r, row
UNWIND row.topics AS h
MATCH (t:Topic {id: h.id})
CREATE (r)-[:HAS_TOPIC {weight: h.weight, score: h.score, typical: h.typical, field: h.field, offsets: h.offsets}]->(t);
