// How does each brand rank on each aspect or theme? Its score is the weighted mean of its products' scores.
// @include queries/parts/product_scores
WITH subject, brand AS group_key, score, reviews, CASE $weight WHEN 'mentions' THEN reviews ELSE all_reviews END AS weight
WHERE group_key IS NOT NULL
// @include queries/parts/clusters
WITH subject, score, reviews, collect({brand: group_key, cluster_sums: cluster_sums}) AS members
// @include queries/parts/ranking

// @unpack
UNWIND members AS entry
WITH entry.brand AS brand, subject, score, reviews, adjusted, percentile, subject_reviews
WHERE ($shown_brands IS NULL OR brand IN $shown_brands) AND ($shown_subjects IS NULL OR subject IN $shown_subjects)
WITH brand, subject, score, reviews, adjusted, percentile, subject_reviews
ORDER BY subject_reviews DESC, subject, percentile IS NULL, adjusted DESC, brand
RETURN brand, subject, score, reviews, adjusted, percentile
