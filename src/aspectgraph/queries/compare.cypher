// How do two brands or products score where both have enough reviews? $products holds both sides' ids, and $a the first's.
// @include queries/parts/product_scores
WITH subject, CASE WHEN product IN $a THEN 'a' ELSE 'b' END AS group_key, score, reviews, reviews AS weight
// @include queries/parts/clusters
WHERE reviews >= $min_reviews
WITH subject, collect({group_key: group_key, score: round(score, 10), reviews: reviews, sums: cluster_sums}) AS sides
WHERE size(sides) = 2
WITH subject, head([side IN sides WHERE side.group_key = 'a']) AS a, head([side IN sides WHERE side.group_key = 'b']) AS b
RETURN subject, a.score AS score_a, a.reviews AS reviews_a, b.score AS score_b, b.reviews AS reviews_b,
       a.sums AS sums_a, b.sums AS sums_b
ORDER BY reviews_a + reviews_b DESC, subject
