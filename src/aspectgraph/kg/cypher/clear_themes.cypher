// Before another taxonomy is applied.
MATCH (g:AspectGraph)
SET g.stale = true, g.themed = null;

MATCH (p:Product)
SET p.stale = true;

MATCH (:Aspect)-[link:IN_THEME]->(:Theme)
DELETE link;

MATCH (a:Aspect)
SET a.theme = null;
