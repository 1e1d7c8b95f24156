// Rows for write_reviews.cypher and write_review_topics.cypher.
MATCH (r:Review)
RETURN r.key AS key, head([(r)-[:REVIEWS]->(p:Product) | p.id]) AS product, toString(r.date) AS date,
       r {.id, .source, .file, .files, .digest, .reader, .title, .text, .rating, .lang, .unscored, .sentiment, .sentiment_confidence, .judge} AS properties,
       [(r)-[m:MENTIONS]->(a:Aspect) | m {.*, name: a.name}] AS mentions,
       [(r)-[h:HAS_TOPIC]->(t:Topic) | h {.*, id: t.id}] AS topics
