"""Model downloads, against a loopback hub."""

import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from aspectgraph import ExtractionError
from aspectgraph.extract import polarity
from aspectgraph.hub import REVISIONS, load_from_files, pretrained
from aspectgraph.topics.embedding import ENGLISH, MULTILINGUAL


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 200)
        for header in {"X-Repo-Commit": REVISIONS[ENGLISH], "ETag": "abc", "Content-Length": 6}.items():
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"pinned")

    def log_message(self, *_):
        pass


def set_hub_port(monkeypatch, port):
    endpoint = f"http://127.0.0.1:{port}"
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", endpoint + "/{repo_id}/resolve/{revision}/{filename}")


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.requests, server.statuses = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        set_hub_port(monkeypatch, server.server_port)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", "hf_test")
        yield server
        server.shutdown()


def read_vocabulary():
    return load_from_files(ENGLISH, ["vocab.txt"], lambda path: Path(path).read_text())


def test_default_models_are_pinned():
    assert {ENGLISH, MULTILINGUAL, polarity.MODEL} <= REVISIONS.keys()


def test_pinned_revision_is_downloaded_once_without_token(hub):
    assert read_vocabulary() == "pinned"
    downloads = {(path.rpartition("/")[0], token) for path, token in hub.requests if "/resolve/" in path}
    assert downloads == {(f"/{ENGLISH}/resolve/{REVISIONS[ENGLISH]}", None)}
    hub.requests.clear()
    assert (read_vocabulary(), hub.requests) == ("pinned", [])


def test_cached_main_of_another_revision_loads_without_requests(hub):
    repository, commit = Path("hub", "models--" + ENGLISH.replace("/", "--")), "0" * 40
    for path, content in {"refs/main": commit, f"snapshots/{commit}/vocab.txt": "cached"}.items():
        (repository / path).parent.mkdir(parents=True)
        (repository / path).write_text(content)
    assert (read_vocabulary(), hub.requests) == ("cached", [])


def test_connection_error_is_reported_without_retries(monkeypatch):
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))  # It does not listen, so connections are refused.
        set_hub_port(monkeypatch, closed_port.getsockname()[1])
        start = time.monotonic()
        with pytest.raises(ExtractionError, match=f"{ENGLISH} could not be downloaded .ConnectError: .*refused"):
            read_vocabulary()
    assert time.monotonic() - start < 10


def test_http_error_is_reported_with_its_status(hub):
    hub.statuses = [403]
    with pytest.raises(ExtractionError, match="could not be downloaded .*403 Forbidden"):
        read_vocabulary()


def test_transient_http_error_does_not_stop_download(hub):
    hub.statuses = [503]
    assert read_vocabulary() == "pinned"


def test_invalid_local_model_is_not_looked_up_on_hub(hub, tmp_path):
    with pytest.raises(ExtractionError, match="could not be loaded .FileNotFoundError: .*config.json"):
        pretrained(str(tmp_path), lambda **_: (tmp_path / "config.json").read_text())
    assert hub.requests == []
