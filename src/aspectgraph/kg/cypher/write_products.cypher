// Adds or corrects products. A name or brand that the input lacks keeps its stored value.
UNWIND $products AS row
MERGE (p:Product {id: row.id})
SET p.name = coalesce(row.name, p.name, row.id), p.aspectgraph = true;

UNWIND $products AS row
MATCH (:Product {id: row.id})-[link:BELONGS_TO]->(b:Brand)
WHERE b.key <> row.brand_key
DELETE link
WITH DISTINCT b
WHERE NOT (b)--()
DELETE b;

UNWIND $products AS row
WITH row WHERE row.brand IS NOT NULL
MATCH (p:Product {id: row.id})
MERGE (b:Brand {key: row.brand_key})
ON CREATE SET b.name = row.brand, b.aspectgraph = true
MERGE (p)-[:BELONGS_TO]->(b);
