// Sets the files that hold some reviews.
UNWIND $rows AS row
MATCH (r:Review {key: row.key})
SET r += row.properties;
