// Drops the products, brands and aspects that nothing refers to any more. A user's own relationship keeps one.
MATCH (p:Product)-[link:BELONGS_TO]->(:Brand)
WHERE p.reviews = 0
DELETE link;

MATCH (p:Product)
WHERE p.reviews = 0 AND NOT (p)--()
DELETE p;

MATCH (b:Brand)
WHERE NOT (b)--()
DELETE b;

MATCH (a:Aspect)-[link:IN_THEME]->(:Theme)
WHERE NOT (a)<-[:MENTIONS]-()
DELETE link;

MATCH (a:Aspect)
WHERE NOT (a)--()
DELETE a;

MATCH (g:AspectGraph)
WHERE $finished
SET g.stale = null;
