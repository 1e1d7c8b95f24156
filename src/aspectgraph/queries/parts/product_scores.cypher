// Each product's score on each subject: as stored, or else from the reviews that pass the filters.
CALL () {
  UNWIND CASE WHEN $stored THEN [1] ELSE [] END AS go
  MATCH (p:Product)
  WHERE $products IS NULL OR p.id IN $products
  OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
  WITH p, p.id AS product, b.name AS brand, p.reviews AS all_reviews
  MATCH (p)-[s:SCORES]->()
  WHERE s.by = $by
  RETURN product, brand, all_reviews, s.name AS subject, s.score AS score, s.reviews AS reviews
  UNION ALL
  UNWIND CASE WHEN $stored THEN [] ELSE [1] END AS go
  // @include queries/parts/reviews
  MATCH (r)-[:REVIEWS]->(p:Product)
  // @include kg/cypher/review_scores
  // Drop `r` first: a grouping keeps one input row a group, and so a copy of the review.
  WITH p.id AS product, subject, review_score
  WITH product, subject, avg(review_score) AS score, count(*) AS reviews
  WITH product, collect({subject: subject, score: score, reviews: reviews}) AS rows
  MATCH (p:Product {id: product})
  OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
  WITH product, b.name AS brand, COUNT { (p)<-[:REVIEWS]-() } AS all_reviews, rows
  UNWIND rows AS row
  RETURN product, brand, all_reviews, row.subject AS subject, row.score AS score, row.reviews AS reviews
}
