// Which reviews meet every condition? One that is null lets all through.
MATCH (r:Review)
WHERE ($ids IS NULL OR r.id IN $ids) AND ($source IS NULL OR r.source = $source)
  AND ($file IS NULL OR $file IN coalesce(r.files, [r.file]))
OPTIONAL MATCH (r)-[:REVIEWS]->(p:Product)
WITH r, p
WHERE $products IS NULL OR p.id IN $products
RETURN r.key AS key, r.id AS id, r.file AS file, r.files AS files
