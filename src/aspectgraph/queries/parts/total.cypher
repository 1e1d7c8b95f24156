CALL () {
  // @include queries/parts/reviews
  RETURN count(r) AS total
}
