// Each group's score from its products', and the sums from which Python estimates how much those products differ.
WITH subject, group_key, sum(score * weight) AS weighted_sum, sum(weight) AS total_weight, sum(reviews) AS group_reviews,
     count(*) AS product_count, sum(1.0 * reviews * reviews) AS review_squares,
     sum(score * reviews) AS score_sum, sum(score * score * reviews) AS score_squares,
     sum(1.0 * weight * weight) AS between_sum, sum(1.0 * weight * weight / reviews) AS within_sum
WITH subject, group_key, weighted_sum / total_weight AS score, group_reviews AS reviews,
     [1.0 * product_count, review_squares, score_sum, score_squares,
      between_sum / total_weight / total_weight, within_sum / total_weight / total_weight] AS cluster_sums
