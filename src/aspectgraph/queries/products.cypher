// How does each product rank on each aspect or theme?
// @include queries/parts/product_scores
WITH subject, score, reviews, collect(product) AS members
// @include queries/parts/ranking

// @unpack
UNWIND members AS id
MATCH (p:Product {id: id})
WHERE ($shown_products IS NULL OR id IN $shown_products) AND ($shown_subjects IS NULL OR subject IN $shown_subjects)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
WITH id, p.name AS product, b.name AS brand, subject, score, reviews, adjusted, percentile, subject_reviews
ORDER BY subject_reviews DESC, subject, percentile IS NULL, adjusted DESC, id
RETURN id AS product_id, product, brand, subject, score, reviews, adjusted, percentile
