# Neo4j for aspectgraph, reachable from this machine only. Put NEO4J_PASSWORD in .env, then: docker compose up --wait
services:
  neo4j:
    image: neo4j:2026.10.2
    restart: unless-stopped
    ports:
      - "127.0.0.1:7474:7474"  # Neo4j Browser
      - "127.0.0.1:7687:7687"  # --db neo4j://localhost:7687
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env, to 8 characters or more}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2G
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD-SHELL", "cypher-shell -u neo4j -p \"$${NEO4J_AUTH#neo4j/}\" 'RETURN 1'"]
      interval: 10s
      timeout: 10s
      retries: 12
      start_period: 30s

volumes:
  neo4j-data:
