// What do people talk about, how much, and how warmly?
// @include queries/parts/total
// @include queries/parts/reviews
// @include kg/cypher/review_scores
// Drop `r` first: a grouping keeps one input row a group, and so a copy of the review.
WITH total, subject, review_score
WITH total, subject, count(*) AS reviews, avg(review_score) AS score,
     count(CASE WHEN review_score > 0.5 THEN 1 END) AS praise, count(CASE WHEN review_score < 0.5 THEN 1 END) AS complaints
WHERE reviews >= $min_reviews
RETURN subject, reviews, 1.0 * reviews / total AS share, praise, complaints, round(score, 10) AS score
ORDER BY reviews DESC, subject
