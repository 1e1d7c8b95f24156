// Which reviews has this sentiment model not seen?
MATCH (r:Review)
WHERE r.judge IS NULL OR r.judge <> $judge
RETURN r.key AS key, r.title AS title, r.text AS text, r.lang AS lang
