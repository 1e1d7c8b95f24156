MATCH (r:Review)
WHERE r.key < $below AND r.unscored IS NULL
RETURN r.key AS key, r.title AS title, r.text AS text, r.lang AS lang,
       [(r)-[m:MENTIONS]->(a:Aspect) | [a.name, m.opinion, m.field, m.offsets]] AS mentions
