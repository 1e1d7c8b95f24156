// A review counts once a subject, with the mean of its mentions. Under 0.5 it complains.
CALL (r) {
  // @include kg/cypher/mentions
  RETURN subject, avg(m.score) AS review_score
}
