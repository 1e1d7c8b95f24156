MATCH (e:EvaluationRun {key: $run.key})
DETACH DELETE e;

CREATE (e:EvaluationRun {key: $run.key})
SET e += $run, e.finished = false, e.aspectgraph = true;
