// Which complaints come together, and how often would they by chance?
// @include queries/parts/total
// @include queries/parts/reviews
// @include queries/parts/complaints
// Drop `r` first: a grouping keeps one input row a group, and so a copy of the review.
WITH total, complaints
WITH total, complaints, count(*) AS review_count

// Pair only the complaints that have enough reviews: one long review may hold thousands of rare ones.
WITH total, collect({complaints: complaints, review_count: review_count}) AS combinations
CALL (combinations) {
  UNWIND combinations AS combination
  UNWIND combination.complaints AS complaint
  WITH complaint, combination.review_count AS review_count
  WITH complaint, sum(review_count) AS reviews
  WHERE reviews >= $min_reviews
  RETURN collect(complaint) AS frequent
}
UNWIND combinations AS combination
WITH total, combination.review_count AS review_count, [name IN combination.complaints WHERE name IN frequent] AS complaints
UNWIND complaints AS first
UNWIND [other IN complaints WHERE other >= first] AS second
WITH total, first, second, review_count
WITH total, first, second, sum(review_count) AS reviews
WHERE reviews >= $min_reviews

// A complaint paired with itself counts its own reviews. Hand that count to its pairs, from either side.
WITH total, first, max(reviews) AS reviews_first, collect({second: second, reviews: reviews}) AS pairs
UNWIND pairs AS pair
WITH total, pair.second AS second, max(pair.reviews) AS reviews_second,
     collect({first: first, reviews_first: reviews_first, reviews: pair.reviews}) AS pairs
WITH total, collect({second: second, reviews_second: reviews_second, pairs: pairs}) AS groups
UNWIND groups AS one
WITH total, size(groups) AS complaints, one
UNWIND [pair IN one.pairs WHERE pair.first <> one.second] AS pair
WITH total, complaints, pair.first AS first, one.second AS second, pair.reviews AS reviews,
     pair.reviews_first AS reviews_first, one.reviews_second AS reviews_second,
     1.0 * pair.reviews_first * one.reviews_second / total AS expected
RETURN first, second, reviews, expected, reviews / expected AS lift, reviews_first, reviews_second, total, complaints
ORDER BY lift DESC, first, second
