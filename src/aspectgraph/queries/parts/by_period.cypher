// With each review's `period`: count the reviews, and those that mention and complain about each subject.
CALL (r) {
  RETURN null AS subject, null AS review_score
  UNION ALL
  // @include kg/cypher/mentions
  RETURN subject, avg(m.score) AS review_score
}
// Drop `r` first: a grouping keeps one input row a group, and so a copy of the review.
WITH period, subject, review_score
WITH period, subject, count(*) AS reviews, avg(review_score) AS score, count(CASE WHEN review_score < 0.5 THEN 1 END) AS complaints
