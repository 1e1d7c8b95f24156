UNWIND $rows AS row
MATCH (a:Aspect {name: row.aspect})
WHERE a.theme IS NULL
MATCH (t:Theme {name: row.theme})
CREATE (a)-[:IN_THEME]->(t)
SET a.theme = row.theme;
