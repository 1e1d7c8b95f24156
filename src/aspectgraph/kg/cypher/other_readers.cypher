// Which reviews did another extractor, or another version of this one, read?
MATCH (r:Review)
WHERE r.reader <> $reader
// @include kg/cypher/review_fields
