// Each review's file, and the name that own_names.cypher gives for its product. The rows are in storage order.
MATCH (r:Review)
WITH r
OPTIONAL MATCH (r)-[:REVIEWS]->(p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
RETURN r.key AS key, r.file AS file, coalesce(b.name, p.name) AS name
