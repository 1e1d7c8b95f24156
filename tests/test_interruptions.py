"""Real processes, really stopped."""

import resource
import signal
import subprocess
import time
from pathlib import Path
from unittest.mock import Mock

import pytest
from helpers import command, counts, labelled, run, write_lines

import aspectgraph
from aspectgraph import IncompleteGraphWarning, QueryError

pytestmark = pytest.mark.filterwarnings("ignore::aspectgraph.IncompleteGraphWarning")

TOTAL = 8000
ANALYZE = "analyze", "r.jsonl", "--extractor", "given", "--no-topics"


def write_input(sentiment="positive"):
    opinions = ("battery", sentiment), ("lid", "negative")
    write_lines(Path("r.jsonl"), (labelled(*opinions, id=n, brand=f"B{n % 3}") for n in range(TOTAL)))


def stop_while_writing(arguments, how, log_bytes=1_500_000):
    """Signal a run once the database's log has grown. Return what it printed."""
    interrupts = signal.SIG_DFL if how == signal.SIGINT else signal.SIG_IGN  # As in a terminal, or in the background.
    process = subprocess.Popen(
        command(*arguments),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, interrupts),
    )
    while sum(log.stat().st_size for log in Path().glob("reviews.graph/arcadedb/*.wal")) < log_bytes:
        assert process.poll() is None
        time.sleep(0.005)
    process.send_signal(how)
    return process.communicate()[1]


def assert_whole_and_true(graph):
    reviews, _, _, mentions = counts(graph)
    assert mentions == 2 * reviews == graph.brands(by="aspect")["reviews"].sum()
    truth = graph.cypher("MATCH (:Review)-[m:MENTIONS]->() RETURN coalesce(sum(m.score), 0) AS total")["total"][0]
    ranked = graph.products(by="aspect")
    assert (ranked["score"] * ranked["reviews"]).sum() == pytest.approx(truth)
    return reviews


def assert_finishes():
    assert run(*ANALYZE).returncode == 0
    graph = aspectgraph.open_graph()
    graph.check()
    assert assert_whole_and_true(graph) == TOTAL
    assert graph.brands(by="theme")["reviews"].sum() == 2 * TOTAL
    return graph


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_whole_reviews_and_true_scores_and_the_same_command_finishes(how):
    write_input()
    assert "Traceback" not in stop_while_writing(ANALYZE, how)
    assert assert_whole_and_true(aspectgraph.open_graph()) < TOTAL
    assert_finishes()


def test_a_run_killed_while_it_edits_never_answers_from_the_old_scores():
    write_input()
    graph = assert_finishes()
    write_input("negative")
    stop_while_writing(ANALYZE, signal.SIGKILL, 6_000_000)
    assert 0 < graph.brands(aspect="battery")["score"][0] < 1
    assert assert_whole_and_true(graph) == TOTAL
    stored = graph.cypher("MATCH ()-[s:SCORES]->(:Aspect {name: 'battery'}) RETURN max(s.score) AS best")["best"][0]
    assert stored < 1
    assert assert_finishes().brands(theme="battery")["score"].tolist() == [0, 0, 0]


def test_a_killed_change_of_extractor_gives_no_mixed_scores():
    write_input()
    graph, neural = assert_finishes(), ("analyze", "r.jsonl", "--no-topics", "--extractor", "neural", "--reextract")
    stop_while_writing(neural, signal.SIGKILL, 6_000_000)
    assert counts(graph)[0] == TOTAL
    with pytest.raises(QueryError, match="change of extractor"):
        graph.brands()
    assert run(*neural).returncode == 0
    assert graph.cypher("MATCH ()-[m:MENTIONS]->() RETURN DISTINCT m.extractor AS by")["by"].tolist() == ["neural"]
    assert not graph.brands().empty


@pytest.mark.parametrize("megabytes", [1, 4])
def test_a_write_that_the_disk_refuses_gets_a_message_and_loses_nothing(megabytes):
    """The smaller limit stops the temporary files, and the larger the database's log."""
    write_input()
    aspectgraph.analyze(
        write_lines(Path("one.jsonl"), [labelled(("battery", "positive"), ("lid", "negative"), id=0, brand="B0")]),
        extractor="given",
        topics=False,
    )
    done = run(*ANALYZE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (megabytes << 20,) * 2))
    assert done.returncode == 1
    assert "cannot be written" in done.stderr
    assert "Traceback" not in done.stderr
    assert 0 < assert_whole_and_true(aspectgraph.open_graph()) < TOTAL
    assert_finishes()


def test_every_result_of_a_half_loaded_graph_warns():
    write_input()
    stop_while_writing(ANALYZE, signal.SIGKILL)
    graph = aspectgraph.open_graph()
    calls = [graph.stats, graph.brands, graph.quotes, graph.to_networkx, graph.report]
    for call in *calls, lambda: graph.export("tables"), lambda: graph.cypher("RETURN 1"):
        with pytest.warns(IncompleteGraphWarning, match="run the same command again") as caught:
            call()
        assert {warning.filename for warning in caught if warning.category is IncompleteGraphWarning} == {__file__}
    assert "figures may be incomplete" in Path("report.html").read_text(encoding="utf-8")
    assert run("query", "brands").stderr.count("Warning: A run on reviews.graph was interrupted") == 1


def test_run_interrupted_during_topics_warns_until_it_is_finished(load, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("aspectgraph.kg.upkeep.update_topics", Mock(side_effect=KeyboardInterrupt))
        load([labelled(("lid", "positive"))], topics=True)
    with pytest.warns(IncompleteGraphWarning):
        aspectgraph.open_graph().stats()
    load([labelled(("lid", "positive"))]).check()
