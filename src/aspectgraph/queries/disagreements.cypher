// In which reviews do the words and the stars disagree? The surest come first.
// @include queries/parts/reviews
  AND ((r.sentiment = 'positive' AND r.rating < 2.5) OR (r.sentiment = 'negative' AND r.rating >= 3.5))
  AND (($aspect IS NULL AND $theme IS NULL) OR EXISTS {
    MATCH (r)-[m:MENTIONS]->(a:Aspect)
    WHERE ($aspect IS NULL OR a.name = $aspect) AND ($theme IS NULL OR coalesce(m.theme, a.theme) = $theme)
  })
OPTIONAL MATCH (r)-[:REVIEWS]->(p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
WITH r, p, b
ORDER BY r.sentiment_confidence DESC, r.key
LIMIT $limit
RETURN r.id AS review, b.name AS brand, p.name AS product, r.rating AS rating, r.sentiment AS sentiment,
       r.sentiment_confidence AS confidence, toString(r.date) AS date, r.title AS title, r.text AS text
