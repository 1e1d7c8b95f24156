"""Damaged, read-only and shared graphs."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import ROOT, counts, labelled, reviews, run, write_lines

import aspectgraph
from aspectgraph import StoreError
from aspectgraph.kg.store import open_store

REVIEW_COUNT = 1500
PAGE_SIZE = 65_536


@pytest.fixture(scope="module")
def intact_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("intact")
    path = write_lines(directory / "reviews.jsonl", reviews(REVIEW_COUNT, 1000, brand="Acme"))
    aspectgraph.analyze(path, extractor="given", topics=False, db=directory / "reviews.graph")
    return directory / "reviews.graph"


@pytest.fixture
def directory(intact_directory):
    return Path(shutil.copytree(intact_directory, "reviews.graph", copy_function=shutil.copy))


def find_data_file(directory, pattern):
    [path] = (directory / "arcadedb").glob(pattern)
    return path


def read_files(directory):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in directory.rglob("*") if path.is_file()}


DAMAGE = {
    "half a page": lambda path: os.truncate(path, path.stat().st_size - PAGE_SIZE // 2),
    "a whole page": lambda path: os.truncate(path, path.stat().st_size - PAGE_SIZE),
    "everything": lambda path: os.truncate(path, 0),
    "the file": Path.unlink,
}


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("loss", DAMAGE)
@pytest.mark.parametrize("pattern", ["Review_0.*", "MENTIONS_0.*", "Review_0_out_edges.*", "Review_0_*idx"])
def test_truncated_file_is_refused_and_left_unchanged(directory, load, pattern, loss, has_manifest):
    DAMAGE[loss](find_data_file(directory, pattern))
    if not has_manifest:  # As in a graph that an earlier version wrote.
        (directory / "aspectgraph.manifest").unlink()
    before = read_files(directory / "arcadedb")
    for action in aspectgraph.open_graph, lambda: load([labelled()]):
        with pytest.raises(StoreError, match=f"is damaged: .*{pattern.partition('*')[0].rstrip('.')}"):
            action()
    assert read_files(directory / "arcadedb") == before


def test_changed_byte_is_detected_on_opening_or_by_check(intact_directory):
    directory = Path(shutil.copytree(intact_directory, "reviews.graph"))
    path = find_data_file(directory, "Review_0.*")
    status, graph = path.stat(), aspectgraph.open_graph()
    path.write_bytes(path.read_bytes().replace(b"is good", b"is gold", 1))
    with pytest.raises(StoreError, match="does not match its checksum"):
        graph.stats()
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # As when the disk itself changes it.
    result = run("check")
    assert (result.returncode, "does not match its checksum" in result.stderr) == (1, True)


def test_intact_graph_with_a_supernode_and_no_manifest_opens(load):
    for review_count in 60, 120:  # The engine splits a long adjacency list in a later transaction.
        graph = load([labelled(*[("lid", "positive")] * 100, id=index) for index in range(review_count)])
    assert list(Path("reviews.graph/arcadedb").glob("Aspect_sn_stripe_*"))
    Path("reviews.graph/aspectgraph.manifest").unlink()
    assert counts(graph) == [120, 0, 0, 12_000]
    graph.check()


def test_intact_graphs_pass_check(directory):
    assert run("check").stdout == "reviews.graph is intact and complete.\n"
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-1.tar.gz", filter="data")
    graph = aspectgraph.open_graph("format-1.graph")
    graph.check()
    assert counts(graph) == [3, 2, 2, 5]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("MATCH (:Review {id: '0'})-[m:MENTIONS]->() DELETE m", "stored scores differ from their mentions: 1"),
        ("MATCH (r:Review {id: '1'}) DETACH DELETE r", "stored review count is wrong: 1"),
        ("MATCH (:Aspect)-[link:IN_THEME]->() DELETE link", "not in exactly one theme: 1"),
        ("MATCH (g:AspectGraph) SET g.loading = true", "was interrupted"),
    ],
)
def test_check_reports_broken_invariants(load, db, statement, message):
    graph, store = load([labelled(("lid", "positive"), id=0, brand="A"), labelled(id=1, brand="A")]), open_store(db)
    graph.check()
    with store.session("write"):
        store.write([(statement, {})])
    with pytest.raises(StoreError, match=message):
        graph.check()


def test_readers_do_not_block_each_other(directory):
    graph = aspectgraph.open_graph()
    with open_store("reviews.graph").session(), ThreadPoolExecutor(3) as pool:
        assert "1500" in run("query", "stats").stdout
        assert [row[0] for row in pool.map(lambda _: counts(graph), range(6))] == [REVIEW_COUNT] * 6


def test_queries_change_no_file(directory):
    before = read_files(directory)
    assert aspectgraph.open_graph().brands()["reviews"].tolist() == [REVIEW_COUNT]
    assert read_files(directory) == before


@pytest.mark.parametrize("removed", [(), ("aspectgraph.lock", "aspectgraph.manifest")])
def test_read_only_graph_answers_and_refuses_writes(directory, removed):
    for name in removed:
        (directory / name).unlink()
    for path in directory, *directory.rglob("*"):
        path.chmod(0o555 if path.is_dir() else 0o444)
    # File permissions bind root only without this capability.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    code = "import aspectgraph as a; g = a.open_graph(); g.check(); print(g.brands().reviews[0]); g.remove(id=1)"
    result = subprocess.run([*prefix, sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == f"{REVIEW_COUNT}\n", result.stderr
    assert "reviews.graph is read-only" in result.stderr


def test_graph_files_share_the_permissions_of_new_files(directory):
    modes = {path.stat().st_mode for path in directory.rglob("*") if path.is_file()}
    assert modes == {write_lines(Path("new.txt"), []).stat().st_mode}


def test_commits_are_flushed_to_disk(directory):
    store = open_store("reviews.graph")
    with store.session("write"):
        settings = store._thread.database.query("sql", "SELECT FROM schema:database").first().get("settings")
    assert [setting["value"] for setting in settings if setting["key"] == "arcadedb.txWalFlush"] == [2]


def test_non_ascii_paths_work_in_the_c_locale():
    path, environment = write_lines(Path("отзывы é.jsonl"), reviews(3, 1)), {**os.environ, "LC_ALL": "C"}
    result = run("analyze", path, "--extractor", "given", "--no-topics", "--db", "граф é/x", env=environment)
    assert "In граф é/x: reviews 3" in result.stdout, result.stderr
    assert {path.name for path in Path().iterdir()} - {"cache"} == {"отзывы é.jsonl", "граф é"}
    assert aspectgraph.open_graph("граф é/x").remove(file=path) == 3
