MATCH (r:Review)
WHERE r.unscored IS NULL
RETURN count(CASE r.lang WHEN 'ru' THEN 1 END) AS russian, count(r) AS reviews
