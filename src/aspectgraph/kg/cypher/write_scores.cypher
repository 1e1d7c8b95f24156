// Replaces some products' scores. Each is a list: the aspect's or theme's name, the score, and its reviews.
UNWIND $rows AS row
MATCH (:Product {id: row.id})-[old:SCORES]->()
DELETE old;

UNWIND $rows AS row
MATCH (p:Product {id: row.id})
UNWIND row.aspect AS s
WITH p, s, s[0] AS name
MATCH (a:Aspect {name: name})
CREATE (p)-[:SCORES {by: 'aspect', name: name, score: s[1], reviews: s[2]}]->(a);

UNWIND $rows AS row
MATCH (p:Product {id: row.id})
UNWIND row.theme AS s
WITH p, s, s[0] AS name
MATCH (t:Theme {name: name})
CREATE (p)-[:SCORES {by: 'theme', name: name, score: s[1], reviews: s[2]}]->(t);

UNWIND $rows AS row
MATCH (p:Product {id: row.id})
SET p.reviews = COUNT { (p)<-[:REVIEWS]-() }, p.stale = CASE WHEN $finished THEN null ELSE true END;
