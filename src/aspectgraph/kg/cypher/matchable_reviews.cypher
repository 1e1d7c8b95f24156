// Every review, for the rows that no key matches.
MATCH (r:Review)
// @include kg/cypher/review_fields
