// In which words do people put it?
// @include queries/parts/reviews
CALL (r) {
  // @include kg/cypher/mentions
  WHERE m.opinion IS NOT NULL AND ($sentiment IS NULL OR m.sentiment = $sentiment)
  RETURN DISTINCT subject, toLower(m.opinion) AS opinion, m.sentiment AS sentiment
}
// Drop `r` first: a grouping keeps one input row a group, and so a copy of the review.
WITH subject, opinion, sentiment
WITH subject, opinion, sentiment, count(*) AS reviews
WHERE reviews >= $min_reviews
RETURN subject, opinion, sentiment, reviews
ORDER BY reviews DESC, subject, opinion, sentiment
