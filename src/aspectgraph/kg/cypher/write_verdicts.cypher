// The first statement makes it safe to run twice.
UNWIND $reviews AS row
MATCH (:GoldReview {key: row.key})<-[old:JUDGED]-(e:EvaluationRun)
WHERE e.key = $key
DELETE old;

MATCH (e:EvaluationRun {key: $key})
UNWIND $reviews AS row
MERGE (g:GoldReview {key: row.key})
SET g.id = row.id, g.text = row.text, g.aspectgraph = true
WITH e, g, row
UNWIND row.verdicts AS verdict
CREATE (e)-[j:JUDGED]->(g)
SET j += verdict;
