"""A fake OpenAI server on loopback, for the faults that a real one will not make on demand."""

import json
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Fake(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bodies, self.times, self.keys, self.requests = [], [], [], []
        self.send = lambda stream, data: stream.write(data)
        self.answer = lambda body: self.reply(self.prompt(body).splitlines()[-1])

    def handle_error(self, request, client_address):
        """A client that timed out has hung up."""

    @staticmethod
    def prompt(body):
        return body["messages"][-1]["content"]

    @staticmethod
    def reply(text, finish="stop", prompt_tokens=None, **choice):
        message = {"role": "assistant", "content": text}
        body = {"choices": [{"index": 0, "message": message, "finish_reason": finish, **choice}]}
        if prompt_tokens:
            body["usage"] = {"prompt_tokens": prompt_tokens, "completion_tokens": 7}
        return 200, body, {}

    @staticmethod
    def error(status, message="no", headers=None, **fields):
        return status, {"error": {"message": message, **fields}}, headers or {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.times.append(time.monotonic())
        self.server.keys.append(self.headers["Authorization"])
        self.server.requests.append(self)
        status, answer, headers = self.server.answer(body)
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.server.send(self.wfile, data)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def no_real_account(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


@pytest.fixture
def new_server():
    with ExitStack() as stack:

        def start():
            fake = stack.enter_context(Fake())
            threading.Thread(target=fake.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(fake.shutdown)
            return fake

        yield start


@pytest.fixture
def server(new_server):
    return new_server()
