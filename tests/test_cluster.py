"""A real scheduler and two worker processes, on loopback."""

import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from distributed import Client
from helpers import EXAMPLES, dump
from neo4j_server import free_port

import aspectgraph
from aspectgraph import ExtractionError
from aspectgraph.extract import cluster as cluster_module
from aspectgraph.extract.running import in_order
from aspectgraph.records import Review


@pytest.fixture
def cluster():
    port, quiet = free_port(), {"stderr": subprocess.DEVNULL}
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = subprocess.Popen([*dask, "scheduler", *local, "--port", str(port)], **quiet)
    workers = [
        subprocess.Popen([*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny"], **quiet) for _ in "ab"
    ]
    try:
        with Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            yield address, client, workers
    finally:
        for process in scheduler, *workers:
            process.kill()
            process.wait()


def test_the_graph_equals_the_local_one_though_a_worker_is_killed(cluster, monkeypatch):
    address, client, workers = cluster
    example = pd.read_csv(EXAMPLES / "reviews.csv").drop(columns="review_id")
    reviews = pd.concat([example.assign(text=example["text"] + f" Order {n}.") for n in range(4)])
    unfinished = []

    def kill_one_at_work():
        while not any(client.has_what().values()):
            time.sleep(0.02)
        unfinished.extend(task for tasks in client.processing().values() for task in tasks)
        workers[0].kill()

    killer = threading.Thread(target=kill_one_at_work, daemon=True)
    killer.start()
    shared = aspectgraph.analyze(reviews, cluster=address, db="shared.graph", topics=False)
    killer.join()
    assert unfinished
    assert dump(shared) == dump(aspectgraph.analyze(reviews, db="local.graph", topics=False))

    workers[1].kill()
    monkeypatch.setattr(cluster_module, "_NO_WORKER_SECONDS", 1)
    with pytest.raises(ExtractionError, match="no workers"):
        list(aspectgraph.extract_reviews(example, cluster=address))


def test_a_scheduler_that_is_not_there_gets_a_message_and_no_graph(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
    with pytest.raises(ExtractionError, match="No Dask scheduler"):
        aspectgraph.analyze(EXAMPLES / "reviews.csv", cluster=f"127.0.0.1:{free_port()}")
    assert not (tmp_path / "reviews.graph").exists()


def test_work_in_flight_is_bounded_and_comes_back_in_order():
    submitted, reviews = [], [Review(str(n), "Fine.") for n in range(1000)]
    results = in_order(lambda batch: submitted.append(batch) or (lambda: batch), 10, lambda: 3, reviews)
    assert (next(results), len(submitted)) == (reviews[0], 4)
    assert list(results) == reviews[1:]


def test_batches_start_small_and_stop_growing_at_a_few_seconds_of_work():
    sizes, reviews = [], [Review(str(n), "x" * 1000) for n in range(2000)]
    assert list(in_order(lambda batch: sizes.append(len(batch)) or (lambda: batch), 500, lambda: 3, reviews)) == reviews
    assert (sizes[0], max(sizes)) == (2, 60)
