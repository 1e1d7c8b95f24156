"""What is particular to a server. The tests of loading and of questions run on it too."""

import subprocess
import time
from pathlib import Path

import pytest
import yaml
from helpers import ROOT, command, counts, dump, labelled, run, save, write_lines
from neo4j_server import PASSWORD, free_port

import aspectgraph
from aspectgraph import StoreError
from aspectgraph.kg.store import open_store

GOOD = ("battery", "positive")
REPORTING_SETTINGS = "dbms.usage_report.enabled", "dbms.fleet_manager.enabled", "server.fleet_discovery.enabled"


def test_the_password_comes_from_dot_env_and_is_never_printed(server, load, monkeypatch):
    address = server.emptied()
    load([labelled(GOOD)], db=address)
    monkeypatch.delenv("NEO4J_PASSWORD")
    save(f"NEO4J_PASSWORD='{PASSWORD}'\r\n", ".env", "utf-8-sig")
    assert run("query", "stats", "--db", address).returncode == 0
    save("NEO4J_PASSWORD=wrong-s3cret\n", ".env")
    for db, message in [
        (address, "refused the login"),
        (address.replace("://", "://neo4j:wrong-s3cret@"), "out of --db"),
        (f"bolt://127.0.0.1:{free_port()}", "cannot be reached"),
    ]:
        done = run("query", "stats", "--db", db)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert message in done.stderr
        assert "s3cret" not in done.stderr + done.stdout


def test_a_restart_in_mid_load_loses_nothing(server):
    address, total = server.emptied(), 12_000
    write_lines(Path("r.jsonl"), (labelled(GOOD, id=n, brand=f"B{n % 3}") for n in range(total)))
    arguments = "analyze", "r.jsonl", "--extractor", "given", "--no-topics", "--db", address
    process = subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True)
    while not (stored := server.run("MATCH (r:Review) RETURN count(r) AS n")[0]["n"]):
        assert process.poll() is None
        time.sleep(0.02)
    server.kill()
    server.start()
    messages = process.communicate()[1]
    assert (stored < total, process.returncode, PASSWORD in messages) == (True, 0, False), messages
    graph = aspectgraph.open_graph(address)
    assert counts(graph) == [total, 3, 3, total]
    assert graph.brands()["reviews"].sum() == total


def test_write_lock_is_acquired_again_after_its_connection_is_lost(server, load, monkeypatch):
    monkeypatch.setattr("aspectgraph.kg.neo4j.WAIT_SECONDS", 0.5)
    address = server.emptied()
    load([labelled(GOOD)], db=address)
    writer, rival, statement = open_store(address), open_store(address), ("MATCH (g:AspectGraph) SET g.note = 1", {})

    def drop_lock():
        [row] = server.run("SHOW TRANSACTIONS YIELD * WHERE coalesce(currentQuery, '') = ''")
        server.run(f"CALL dbms.killConnection('{row['connectionId']}')")

    with writer.session("write"):
        drop_lock()
        writer.write([statement])
        with pytest.raises(StoreError, match="in use"), rival.session("write"):
            pass
        drop_lock()
        with rival.session("write"), pytest.raises(StoreError, match="in use"):
            writer.write([statement])


def test_other_data_is_never_changed_or_counted(server, load):
    address = server.emptied()
    server.run("CREATE (:Ticket {n: 1})-[:MENTIONS {score: 0}]->(:Person {n: 2})<-[:REVIEWS]-(:Audit {n: 3})")
    theirs = "MATCH (a)-[e]->(b) WHERE a.n IS NOT NULL RETURN a.n AS a, type(e) AS e, b.n AS b ORDER BY a, e"
    graph = load([labelled(GOOD, id=1, brand="Acme"), labelled(GOOD, id=2, brand="Bolt")], db=address)
    server.run("MATCH (t:Ticket), (r:Review {id: '1'}) CREATE (t)-[:ABOUT]->(r)")
    before = server.run(theirs)
    load([labelled(("battery", "negative"), id=1, brand="Acme")], db=address)
    graph.remove(id=2)
    graph.refit("themes")
    assert (counts(graph), len(before)) == ([1, 1, 1, 1], 3)
    assert server.run(theirs) == before
    assert {kind for _, kind in graph.to_networkx().nodes("kind")} == {"Review", "Product", "Brand", "Aspect", "Theme"}


@pytest.mark.parametrize("label", ["Product", "Review", "Topic"])
def test_a_database_that_uses_our_labels_is_refused_untouched(server, load, label):
    address = server.emptied()
    server.run(f"CREATE (:{label} {{id: 'theirs'}})")
    with pytest.raises(StoreError, match=f"{label} nodes that aspectgraph did not make"):
        load([labelled(GOOD)], db=address)
    assert server.run("MATCH (n) RETURN n") == [{"n": {"id": "theirs"}}]


def test_a_missing_or_later_graph_is_refused(server):
    with pytest.raises(StoreError, match="no graph at"):
        aspectgraph.open_graph(server.emptied())
    server.run("CREATE (:AspectGraph {id: 1, format: 2})")
    with pytest.raises(StoreError, match="format 2"):
        aspectgraph.open_graph(server.address)


def test_a_graph_is_copied_there_and_back_whole(server, example_db, load):
    original, address = aspectgraph.open_graph(example_db), server.emptied()
    assert dump(aspectgraph.copy(example_db, address)) == dump(original)
    assert run("copy", example_db, address).returncode == 0  # Again, as after an interruption.
    back = aspectgraph.copy(address, "back.graph")
    assert dump(back) == dump(original)
    assert back.report("back.html").read_bytes() == aspectgraph.open_graph(address).report("there.html").read_bytes()
    before = dump(load([labelled(GOOD)]))
    with pytest.raises(StoreError, match="holds 1 reviews that"):
        aspectgraph.copy(address, "reviews.graph")
    assert dump(aspectgraph.open_graph()) == before


def test_the_compose_file_binds_to_loopback_and_has_no_password_of_its_own():
    service = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["neo4j"]
    assert [port.rsplit(":", 2)[0] for port in service["ports"]] == ["127.0.0.1"] * 2
    assert service["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    for name in REPORTING_SETTINGS:
        assert service["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == "false"
    assert f">{service['image'].removeprefix('neo4j:')}</neo4j.version>" in (ROOT / "server" / "pom.xml").read_text()


def test_server_reports_to_nobody(server):
    settings = {row["name"]: row["value"] for row in server.run("SHOW SETTINGS")}
    assert {settings[name] for name in REPORTING_SETTINGS if name in settings} == {"false"}  # 5.26 lacks some.
