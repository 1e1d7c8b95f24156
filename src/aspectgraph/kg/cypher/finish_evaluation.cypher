MATCH (g:GoldReview)
WHERE NOT (g)--()
DELETE g;

MATCH (e:EvaluationRun {key: $key})
SET e.finished = true;
