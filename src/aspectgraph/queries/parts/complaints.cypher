// Each review's complaints. One about nothing in particular says no more than the stars do.
CALL (r) {
  // @include kg/cypher/mentions
  WITH subject, avg(m.score) AS review_score
  WHERE review_score < 0.5 AND NOT subject IN ['(overall)', '(other)']
  RETURN collect(subject) AS complaints
}
