"""A stand-in for a language model's server, for the real SDK to talk to."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SENTIMENTS = {"good": "positive", "bad": "negative", "okay": "neutral"}


def reply(content, finish_reason="stop", completion_tokens=50, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 700, "completion_tokens": completion_tokens}}


def claims(*triples):
    opinions = [dict(zip(("aspect", "opinion", "sentiment"), triple, strict=True)) for triple in triples]
    return reply(json.dumps({"reasoning": "", "opinions": opinions}))


def error(status, message="No.", **details):
    return status, {"error": {"message": message, **details}}


def review_in(request):
    return json.loads(request["messages"][-1]["content"].removeprefix("Review: "))


def honest(request):
    found = re.findall(r"(\w+) is (good|bad|okay)\b", review_in(request))
    return claims(*((aspect, word, SENTIMENTS[word]) for aspect, word in found))


class LlmServer(ThreadingHTTPServer):
    """`answer` maps a request to a status and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer, self.requests, self.delay = honest, [], 0
        self.active, self.busiest = [], 0
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.active.append(None)
        server.busiest = max(server.busiest, len(server.active))
        time.sleep(server.delay)
        status, body = server.answer(request)
        server.active.pop()
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for header in {"Content-Type": "application/json", "Content-Length": len(content), "retry-after-ms": 1}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
