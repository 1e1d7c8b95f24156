// Which mentions stand behind a number? The surest come first.
// @include queries/parts/reviews
// @include kg/cypher/mentions
WHERE ($sentiment IS NULL OR m.sentiment = $sentiment) AND ($opinion IS NULL OR toLower(m.opinion) = toLower($opinion))
// The second WITH matters: a sort keeps the variables from before its own WITH, and so a copy of the review a row.
WITH r.key AS key, a.name AS aspect, coalesce(m.theme, a.theme) AS theme, m.opinion AS opinion, m.sentiment AS sentiment,
     m.confidence AS confidence, m.field AS field, m.offsets AS offsets
WITH key, aspect, theme, opinion, sentiment, confidence, field, offsets
ORDER BY confidence DESC, key, field, offsets, aspect, opinion, sentiment
LIMIT $limit

// @unpack
MATCH (quoted:Review {key: key})
RETURN quoted.id AS review, aspect, opinion, sentiment, confidence,
       CASE field WHEN 'title' THEN quoted.title ELSE quoted.text END AS text
ORDER BY confidence DESC, key, field, offsets, aspect, opinion, sentiment
