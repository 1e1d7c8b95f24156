import os
import shutil
from importlib.util import find_spec

import pytest
from filelock import FileLock
from helpers import EXAMPLES, ROOT, posts, write_lines
from llm_server import LlmServer
from neo4j_server import PASSWORD, Server
from playwright.sync_api import sync_playwright

import aspectgraph


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASPECTGRAPH_CACHE", str(tmp_path / "cache"))
    for name in "OPENAI_API_KEY", "OPENAI_BASE_URL":  # No test may reach a real account.
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def llm(monkeypatch):
    """A loopback server that speaks OpenAI's protocol."""
    with LlmServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.address)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-key")
        yield server


@pytest.fixture
def parser():
    if not find_spec("en_core_web_sm"):
        pytest.skip("the rules extractor needs spaCy's model: python -m spacy download en_core_web_sm")


@pytest.fixture(scope="session")
def trainer():
    if not find_spec("accelerate"):
        pytest.skip('training needs the train extra: pip install ".[train]"')


@pytest.fixture(scope="session")
def aspects_model(trainer, tmp_path_factory):
    """A real small encoder, tuned on made-up posts."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "civic"  # The workers share one.
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "report.json").exists():
            data, base = write_lines(own / "posts.jsonl", posts(300)), "sentence-transformers/all-MiniLM-L6-v2"
            aspectgraph.train.train_aspects(data, folder, base=base, rate=2e-4, epochs=5, patience=4)
    return folder


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if not (shutil.which("java") and (ROOT / "server" / "lib").is_dir()):
        pytest.skip("the Neo4j tests need Java and Maven, with which `make test` fetches the server")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": PASSWORD, "NEO4J_DATABASE": ""}.items():
            patch.setenv(name, value)
        started = Server(tmp_path_factory.mktemp("neo4j"))
        yield started
        started.kill()


@pytest.fixture(params=["embedded", "neo4j"])
def db(request):
    """An empty place for a graph, in each store."""
    return "reviews.graph" if request.param == "embedded" else request.getfixturevalue("server").emptied()


@pytest.fixture
def load(tmp_path, request):
    """Analyses labelled records through a file: into `db` if the test asks for that too, else into a folder."""
    place = request.getfixturevalue("db") if "db" in request.fixturenames else "reviews.graph"

    def load(records, name="reviews.jsonl", **options):
        defaults = {"extractor": "given", "db": place, "topics": False}
        return aspectgraph.analyze(write_lines(tmp_path / name, records), **defaults | options)

    return load


@pytest.fixture(scope="session")
def example_db(tmp_path_factory):
    """The made-up example, read by the real models."""
    db = tmp_path_factory.mktemp("example") / "example.graph"
    aspectgraph.analyze(EXAMPLES / "reviews.csv", products=EXAMPLES / "products.csv", db=db)
    return db


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("the pages' tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    """Opens a page, and fails if it requests anything or logs an error."""
    page, trouble = browser.new_page(), []
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)

    def show(path):
        page.goto(path.resolve().as_uri())
        return page

    yield show
    page.close()
    assert trouble == []
