// The sampled reviews' identities, contents and extractor versions.
MATCH (r:Review)
WHERE r.key < $below AND r.unscored IS NULL
RETURN r.key AS key, r.digest AS digest, r.reader AS reader
LIMIT $limit
