// The review's mentions of the chosen aspect or theme. An opinion that names no aspect may imply a theme of its own.
MATCH (r)-[m:MENTIONS]->(a:Aspect)
WHERE ($aspect IS NULL OR a.name = $aspect) AND ($theme IS NULL OR coalesce(m.theme, a.theme) = $theme)
WITH r, m, a, CASE $by WHEN 'theme' THEN coalesce(m.theme, a.theme) ELSE a.name END AS subject
