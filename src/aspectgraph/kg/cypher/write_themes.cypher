MATCH (t:Theme)<-[old:SCORES]-(:Product)
WHERE NOT t.name IN $names
DELETE old;

MATCH (t:Theme)
WHERE NOT t.name IN $names
DETACH DELETE t;

UNWIND $themes AS row
MERGE (t:Theme {name: row.name})
SET t.description = row.description, t.keywords = row.keywords, t.aspectgraph = true;
