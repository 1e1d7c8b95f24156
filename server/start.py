"""Starts Server.java with the password that aspectgraph itself would read."""

import os
import sys
from pathlib import Path

from dotenv import dotenv_values

here = Path(__file__).parent
settings = {**dotenv_values(".env", interpolate=False, encoding="utf-8-sig"), **os.environ}
data, port = sys.argv[1:] or (here / "data", settings.get("NEO4J_PORT") or "7687")
os.environ["NEO4J_PASSWORD"] = settings.get("NEO4J_PASSWORD") or ""
class_path = Path(os.environ.get("NEO4J_JARS") or here / "lib") / "*"
options = ["-Xmx2g", "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow", "-cp", class_path]
os.execvp("java", ["java", *options, here / "Server.java", data, port, here / "neo4j.conf"])
