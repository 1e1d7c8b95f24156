MATCH (r:Review)
WITH r, head([(r)-[:REVIEWS]->(p:Product) | p.id]) AS product
MATCH (r)-[m:MENTIONS]->(a:Aspect)
RETURN r.key AS key, r.id AS review_id, product AS product_id, a.name AS aspect, coalesce(m.theme, a.theme) AS theme,
       m.aspect AS aspect_words, m.opinion AS opinion, m.sentiment AS sentiment, m.score AS score,
       m.confidence AS confidence, m.category AS category, m.extractor AS extractor, m.field AS field,
       m.offsets[0] AS aspect_start, m.offsets[1] AS aspect_end, m.offsets[2] AS opinion_start, m.offsets[3] AS opinion_end
