"""Runs a whole command, for its time and peak memory (Linux)."""

import os
import subprocess
import sys
import time


def measure(*arguments: object, folder: str | None = None) -> tuple[float, float]:
    """Return the seconds and the megabytes of the largest process."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "aspectgraph", *map(str, arguments)]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024
