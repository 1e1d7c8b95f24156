// How many reviews has each product? The most reviewed come first.
MATCH (p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
RETURN p.id AS product_id, p.name AS product, b.name AS brand, COUNT { (p)<-[:REVIEWS]-() } AS reviews
ORDER BY reviews DESC, product_id
