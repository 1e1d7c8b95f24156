// How many reviews has each day?
// @include queries/parts/reviews
  AND r.date IS NOT NULL
WITH r.date AS day, count(*) AS reviews
RETURN toString(day) AS date, reviews
ORDER BY date
