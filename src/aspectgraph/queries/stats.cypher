// How much does the graph hold?
RETURN
  COUNT { MATCH (:Review) } AS reviews,
  COUNT { MATCH (:Product) } AS products,
  COUNT { MATCH (:Brand) } AS brands,
  COUNT { MATCH (:Review)-[:MENTIONS]->(:Aspect) } AS mentions,
  COUNT { MATCH (:Aspect) } AS aspects,
  COUNT { MATCH (:Theme) } AS themes,
  COUNT { MATCH (:Topic) } AS topics
