// Each statement counts the violations of one invariant of a complete graph.
MATCH (r:Review)
WHERE r.key IS NULL OR r.text IS NULL OR COUNT { (r)-[:REVIEWS]->(:Product) } > 1
WITH count(r) AS violations
RETURN 'reviews with no key, no text or several products' AS problem, violations;

MATCH (p:Product)
WHERE coalesce(p.reviews, 0) <> COUNT { (p)<-[:REVIEWS]-() }
WITH count(p) AS violations
RETURN 'products whose stored review count is wrong' AS problem, violations;

MATCH (a:Aspect)
WHERE EXISTS { (a)<-[:MENTIONS]-(:Review) } AND COUNT { (a)-[:IN_THEME]->(:Theme) } <> 1
WITH count(a) AS violations
RETURN 'aspects that are not in exactly one theme' AS problem, violations;

MATCH (p:Product)
CALL (p) {
  MATCH (p)<-[:REVIEWS]-(r:Review)-[m:MENTIONS]->(a:Aspect)
  WITH r.key AS key, a.name AS aspect, avg(m.score) AS score
  RETURN count(*) AS expected_count, sum(score) AS expected_sum
}
CALL (p) {
  MATCH (p)-[s:SCORES]->(:Aspect)
  RETURN sum(s.reviews) AS stored_count, sum(s.score * s.reviews) AS stored_sum
}
WITH count(CASE WHEN stored_count <> expected_count OR abs(stored_sum - expected_sum) > 0.001 THEN 1 END) AS violations
RETURN 'products whose stored scores differ from their mentions' AS problem, violations;
