MATCH (t:Topic)
RETURN t.id AS id, t.label AS label, t.words AS words, t.centre AS centre
ORDER BY id
