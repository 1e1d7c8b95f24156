// The verdicts of finished evaluations, in one mode. A filter that is null lets all through.
MATCH (e:EvaluationRun)
WHERE e.finished AND ($extractor IS NULL OR e.extractor = $extractor) AND ($gold IS NULL OR e.gold = $gold)
WITH e
MATCH (e)-[j:JUDGED]->(g:GoldReview)
WHERE j.mode = $mode AND ($aspect IS NULL OR j.name = $aspect)
