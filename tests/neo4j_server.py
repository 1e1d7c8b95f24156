import os
import socket
import subprocess
import sys

import neo4j
from helpers import ROOT

PASSWORD = "only-for-these-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """The real server, as `make neo4j` starts it, on a port and in a folder of its own."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.address = f"neo4j://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = [sys.executable, ROOT / "server" / "start.py", self.folder, str(self.port)]
        environment = {**os.environ, "NEO4J_PASSWORD": PASSWORD, "JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1"}
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        assert any("Neo4j is ready" in line for line in self.process.stdout)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def run(self, query):
        driver = neo4j.GraphDatabase.driver(self.address, auth=("neo4j", PASSWORD), telemetry_disabled=True)
        with driver, driver.session() as session:
            return session.run(query).data()

    def emptied(self):
        self.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 2000 ROWS")
        return self.address
