// What is stored under each of these keys?
UNWIND $keys AS key
MATCH (r:Review {key: key})
RETURN key, r.digest AS digest, r.reader AS reader, r.source AS source, r.file AS file, r.files AS files
