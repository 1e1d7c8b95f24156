// Which products and brands are there?
MATCH (p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
RETURN p.id AS product_id, p.name AS product, b.name AS brand
ORDER BY product_id
