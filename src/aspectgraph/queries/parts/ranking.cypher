// Members with the same figures travel as one row. Five imaginary reviews at the subject's average temper thin
// evidence, and rounding lets equal scores tie.
WITH subject, sum(reviews * size(members)) AS subject_reviews,
     sum(score * reviews * size(members)) / sum(reviews * size(members)) AS average,
     collect({score: score, reviews: reviews, members: members}) AS rows
UNWIND rows AS row
WITH subject, subject_reviews, average, row, CASE WHEN row.reviews >= $min_reviews THEN size(row.members) ELSE 0 END AS ranked,
     round((row.score * row.reviews + 5 * average) / (row.reviews + 5), 10) AS adjusted
WITH subject, subject_reviews, average, adjusted, sum(ranked) AS tied, collect(row) AS rows
WITH subject, subject_reviews, average, {adjusted: adjusted, tied: tied, rows: rows} AS level

// Sort once. Counting the ranked members off in that order gives each level the number that score lower.
ORDER BY level.adjusted
WITH subject, subject_reviews, average, sum(level.tied) AS everyone, collect(level) AS levels
CALL (levels) {
  UNWIND range(0, size(levels) - 1) AS i
  UNWIND range(1, levels[i].tied) AS member
  WITH collect(i) AS places
  UNWIND range(0, size(places) - 1) AS place
  WITH places[place] AS i, min(place) AS lower
  RETURN i, lower
  UNION ALL
  UNWIND [i IN range(0, size(levels) - 1) WHERE levels[i].tied = 0] AS i
  RETURN i, null AS lower
}
WITH subject, subject_reviews, average, everyone, lower, levels[i] AS level
UNWIND level.rows AS row
WITH subject, row.members AS members, round(row.score, 10) AS score, row.reviews AS reviews, level.adjusted AS adjusted,
     CASE WHEN row.reviews >= $min_reviews THEN 100.0 * (lower + level.tied / 2.0) / everyone END AS percentile,
     average, subject_reviews
