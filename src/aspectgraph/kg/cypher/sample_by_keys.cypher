// The reviews with these keys, with the columns that a taxonomy is fitted on.
UNWIND $keys AS key
MATCH (r:Review {key: key})
RETURN r.title AS title, r.text AS text,
       [(r)-[m:MENTIONS]->(a:Aspect) | [a.name, m.opinion, m.field, m.offsets]] AS mentions
