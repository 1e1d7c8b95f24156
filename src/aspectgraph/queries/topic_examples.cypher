// Which sentences are the most typical of each topic? Very short and very long ones make poor examples.
// @include queries/parts/reviews
MATCH (r)-[h:HAS_TOPIC]->(t:Topic)
WITH t.id AS id, h.offsets[1] - h.offsets[0] AS length, h.typical AS typical, r.key AS key, h.field AS field, h.offsets AS offsets
WITH id, key, field, offsets, CASE WHEN 40 <= length AND length <= 200 THEN typical ELSE typical - 1 END AS merit
RETURN id, merit, key, field, offsets
