// The names that stand for what is reviewed. A branded product's does not: it may be "Chocolate".
MATCH (b:Brand)
RETURN b.name AS name
UNION
MATCH (p:Product)
WHERE NOT (p)-[:BELONGS_TO]->(:Brand)
RETURN p.name AS name;
