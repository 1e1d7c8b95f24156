// What do these reviews say, and of what?
UNWIND $keys AS key
MATCH (r:Review {key: key})
OPTIONAL MATCH (r)-[:REVIEWS]->(p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
RETURN key, r.id AS review, b.name AS brand, p.name AS product, r.rating AS rating, toString(r.date) AS date,
       r.title AS title, r.text AS text
