<!-- The jars of the Neo4j server that `make neo4j` and the tests start. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>aspectgraph</groupId>
  <artifactId>neo4j-server</artifactId>
  <version>1</version>
  <properties>
    <neo4j.version>2026.10.2</neo4j.version>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>${neo4j.version}</version>
    </dependency>
  </dependencies>
</project>
