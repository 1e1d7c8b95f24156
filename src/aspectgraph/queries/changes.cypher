// How do the reviews from $split on differ from those before? The row with no subject counts all reviews.
// @include queries/parts/reviews
  AND r.date IS NOT NULL
WITH r, CASE WHEN r.date < date($split) THEN 'before' ELSE 'now' END AS period
// @include queries/parts/by_period
RETURN subject,
       sum(CASE period WHEN 'before' THEN reviews ELSE 0 END) AS reviews_before,
       sum(CASE period WHEN 'now' THEN reviews ELSE 0 END) AS reviews_now,
       sum(CASE period WHEN 'before' THEN complaints ELSE 0 END) AS complaints_before,
       sum(CASE period WHEN 'now' THEN complaints ELSE 0 END) AS complaints_now,
       max(CASE period WHEN 'before' THEN round(score, 10) END) AS score_before,
       max(CASE period WHEN 'now' THEN round(score, 10) END) AS score_now
ORDER BY subject
