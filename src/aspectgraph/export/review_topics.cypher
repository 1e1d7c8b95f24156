MATCH (r:Review)-[h:HAS_TOPIC]->(t:Topic)
RETURN r.key AS key, r.id AS review_id, t.id AS topic_id, t.label AS topic, h.weight AS weight, h.score AS score
