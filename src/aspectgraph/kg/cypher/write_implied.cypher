UNWIND $rows AS row
MATCH (r:Review {key: row.key})
WITH r, row
MATCH (r)-[m:MENTIONS]->(a:Aspect)
WHERE a.name = row.aspect AND m.opinion = row.opinion
SET m.theme = row.theme;
