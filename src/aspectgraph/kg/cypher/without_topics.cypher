MATCH (r:Review)
WHERE r.topics IS NULL AND r.unscored IS NULL
RETURN r.key AS key, r.title AS title, r.text AS text, r.lang AS lang,
       [(r)-[m:MENTIONS]->(:Aspect) | [m.field, m.offsets, m.score]] AS mentions
