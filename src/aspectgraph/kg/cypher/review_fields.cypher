// The fields of the review r, named as in records.Review, with its key and its state.
RETURN r.key AS key, r.digest AS digest, r.source AS source, r.reader AS reader, r.id AS id, r.file AS file,
       r.files AS files, r.title AS title, r.text AS text, r.rating AS rating, toString(r.date) AS date,
       head([(r)-[:REVIEWS]->(p:Product) | p.id]) AS product_id
