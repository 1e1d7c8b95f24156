// How many reviews have each rating and length? A length is the last of $bins that it reaches, in characters.
MATCH (r:Review)
WITH r.rating AS rating, size(r.text) AS characters
RETURN ceil(rating) AS stars, size([bin IN $bins WHERE bin <= characters]) - 1 AS bin, count(*) AS reviews,
       sum(rating) AS total
