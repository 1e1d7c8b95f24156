// Each mention's Aspect, and the properties from which its name is computed.
MATCH (r:Review)
WITH r
MATCH (r)-[m:MENTIONS]->(a:Aspect)
RETURN r.key AS key, a.name AS name, m.aspect AS aspect, m.opinion AS opinion, m.category AS category
