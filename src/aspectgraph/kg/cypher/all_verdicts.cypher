MATCH (:EvaluationRun {key: $key})-[j:JUDGED]->(g:GoldReview)
RETURN g.key AS key, g.id AS id, g.text AS text, collect(properties(j)) AS verdicts
