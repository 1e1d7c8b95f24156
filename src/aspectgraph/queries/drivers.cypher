// How many stars go with each set of complaints? The regression over these rows is Python's.
// @include queries/parts/reviews
  AND r.rating IS NOT NULL
// @include queries/parts/complaints
RETURN complaints, count(*) AS reviews, avg(r.rating) AS rating, sum(r.rating * r.rating) AS squares
ORDER BY reviews DESC, complaints
