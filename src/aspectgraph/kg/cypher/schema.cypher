// docs/graph.md describes the nodes and relationships. Each constraint brings its index.
CREATE CONSTRAINT aspectgraph_graph IF NOT EXISTS FOR (g:AspectGraph) REQUIRE g.id IS UNIQUE;
CREATE CONSTRAINT aspectgraph_review IF NOT EXISTS FOR (r:Review) REQUIRE r.key IS UNIQUE;
CREATE CONSTRAINT aspectgraph_product IF NOT EXISTS FOR (p:Product) REQUIRE p.id IS UNIQUE;
CREATE CONSTRAINT aspectgraph_brand IF NOT EXISTS FOR (b:Brand) REQUIRE b.key IS UNIQUE;
CREATE CONSTRAINT aspectgraph_aspect IF NOT EXISTS FOR (a:Aspect) REQUIRE a.name IS UNIQUE;
CREATE CONSTRAINT aspectgraph_theme IF NOT EXISTS FOR (t:Theme) REQUIRE t.name IS UNIQUE;
CREATE CONSTRAINT aspectgraph_topic IF NOT EXISTS FOR (t:Topic) REQUIRE t.id IS UNIQUE;
