// What are the reviews about, and how warmly? `share` is a topic's part of all that a group's reviews say.
// @include queries/parts/reviews
  AND (($aspect IS NULL AND $theme IS NULL) OR EXISTS {
    MATCH (r)-[m:MENTIONS]->(a:Aspect)
    WHERE ($aspect IS NULL OR a.name = $aspect) AND ($theme IS NULL OR coalesce(m.theme, a.theme) = $theme)
  })
WITH r, CASE $group
  WHEN 'brand' THEN head([(r)-[:REVIEWS]->(:Product)-[:BELONGS_TO]->(b:Brand) | b.name])
  WHEN 'all' THEN 'all'
  // @include queries/parts/period
END AS label
WHERE label IS NOT NULL
MATCH (r)-[h:HAS_TOPIC]->(t:Topic)
WITH label, t.id AS id, count(*) AS reviews, sum(h.weight) AS weight, avg(h.score) AS score, count(h.score) AS scored
WITH label, sum(weight) AS total, collect({id: id, reviews: reviews, weight: weight, score: score, scored: scored}) AS rows
UNWIND [row IN rows WHERE row.reviews >= $min_reviews] AS row
WITH label, total, row, row.id AS id
MATCH (t:Topic {id: id})
RETURN t.label AS topic, id AS topic_id, label AS `group`, t.words AS words, row.reviews AS reviews,
       round(row.weight / total, 10) AS share, round(row.score, 10) AS score, row.scored AS scored
ORDER BY reviews DESC, topic_id, `group`
