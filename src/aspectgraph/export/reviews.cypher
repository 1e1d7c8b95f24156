MATCH (r:Review)
OPTIONAL MATCH (r)-[:REVIEWS]->(p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
RETURN r.key AS key, r.id AS id, p.id AS product_id, p.name AS product, b.name AS brand, r.title AS title, r.text AS text,
       r.rating AS rating, toString(r.date) AS date, r.lang AS lang, r.unscored AS unscored, r.sentiment AS sentiment,
       r.source AS source
