UNWIND $rows AS row
MATCH (r:Review {key: row.key})
SET r.sentiment = row.sentiment, r.sentiment_confidence = row.confidence, r.judge = $judge;
