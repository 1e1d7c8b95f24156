// Each review's mentions, with what the pages group them by.
MATCH (r:Review)
OPTIONAL MATCH (r)-[:REVIEWS]->(p:Product)
OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand)
CALL (r) {
  // @include kg/cypher/mentions
  RETURN collect([subject, a.name, toLower(m.opinion), m.sentiment, m.confidence, m.field, m.offsets]) AS mentions
}
RETURN r.key AS key, p.id AS product_id, b.name AS brand, mentions
