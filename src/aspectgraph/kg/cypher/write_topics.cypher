UNWIND $topics AS row
MERGE (t:Topic {id: row.id})
SET t.label = row.label, t.words = row.words, t.centre = row.centre, t.aspectgraph = true;
