// Writes whole reviews over any that they replace, and marks the scores that they change as stale.
// Running it twice does no harm, so a transaction whose outcome is unknown can be tried again.
UNWIND $keys AS key
MATCH (:Review {key: key})-[old:MENTIONS|HAS_TOPIC]->()
DELETE old;

UNWIND $ids AS id
MATCH (p:Product {id: id})
WHERE p.stale IS NULL
SET p.stale = true;

MATCH (g:AspectGraph)
SET g.stale = true, g.themed = null;

UNWIND $reviews AS row
MERGE (r:Review {key: row.key})
SET r += row.properties, r.topics = null, r.date = date(row.date), r.aspectgraph = true
WITH r, row
CALL (r, row) {
  MATCH (p:Product {id: row.product})
  WHERE NOT (r)-[:REVIEWS]->(:Product)
  CREATE (r)-[:REVIEWS]->(p)
}
FOREACH (m IN row.mentions |
  MERGE (a:Aspect {name: m.name})
  ON CREATE SET a.aspectgraph = true
  CREATE (r)-[:MENTIONS {
    aspect: m.aspect, opinion: m.opinion, sentiment: m.sentiment, score: m.score, category: m.category,
    confidence: m.confidence, field: m.field, offsets: m.offsets, theme: m.theme, extractor: m.extractor
  }]->(a)
);
