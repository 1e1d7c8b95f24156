// The scored reviews that pass the filters. One that is null lets all through.
MATCH (r:Review)
WHERE r.unscored IS NULL
  AND ($since IS NULL OR r.date >= date($since)) AND ($until IS NULL OR r.date <= date($until))
  AND ($min_rating IS NULL OR r.rating >= $min_rating) AND ($max_rating IS NULL OR r.rating <= $max_rating)
  AND ($products IS NULL OR EXISTS { MATCH (r)-[:REVIEWS]->(own:Product) WHERE own.id IN $products })
