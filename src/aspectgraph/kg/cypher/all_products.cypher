// Rows for write_products.cypher.
MATCH (p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
RETURN p.id AS id, p.name AS name, b.name AS brand, b.key AS brand_key
