// What do the stale products score? Reading all reviews in their stored order is far quicker than product by product.
MATCH (r:Review)
WITH r
MATCH (r)-[:REVIEWS]->(p:Product)
WHERE p.stale
// @include kg/cypher/review_scores
RETURN p.id AS product, subject, avg(review_score) AS score, count(*) AS reviews
