// Which mentions may have, or have had, a theme of their own?
MATCH (r:Review)
WITH r
MATCH (r)-[m:MENTIONS]->(a:Aspect)
WHERE m.opinion IS NOT NULL AND (a.theme = '(overall)' OR m.theme IS NOT NULL)
RETURN r.key AS key, a.name AS aspect, m.opinion AS opinion, m.theme AS theme, a.theme = '(overall)' AS overall
