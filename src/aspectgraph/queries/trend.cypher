// How has each aspect or theme fared, period by period?
// @include queries/parts/reviews
  AND r.date IS NOT NULL
WITH r, CASE $period
  // @include queries/parts/period
END AS period
// @include queries/parts/by_period
WITH period, max(reviews) AS total, collect({subject: subject, reviews: reviews, score: score, complaints: complaints}) AS rows
UNWIND [row IN rows WHERE row.subject IS NOT NULL AND row.reviews >= $min_reviews] AS row
RETURN row.subject AS subject, period, row.reviews AS reviews, round(row.score, 10) AS score, row.complaints AS complaints,
       1.0 * row.complaints / total AS complaint_share
ORDER BY subject, period
