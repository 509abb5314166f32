"""Throughput, the reply cache and resuming, against a loopback server with a fixed delay.

Usage: python benchmarks/concurrency.py CORPUS

Each run is the real command in its own process. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from sumtrace.reading.datasets.published import data_set

CONCURRENCY, TARGET = 16, 12


class Server(ThreadingHTTPServer):
    request_queue_size = 128
    daemon_threads = True

    def __init__(self, delay: float) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.delay = delay
        self.arrivals: list[float] = []

    def handle_error(self, request: object, client_address: object) -> None:
        """The killed client has hung up."""

    def throughput(self) -> float:
        """Replies a second, from the first request to the last reply."""
        return len(self.arrivals) / (max(self.arrivals) - min(self.arrivals) + self.delay)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.arrivals.append(time.monotonic())
        time.sleep(self.server.delay)
        ending = " ".join(request["messages"][0]["content"].split()[-30:])
        choice = {"message": {"role": "assistant", "content": ending}, "finish_reason": "stop"}
        data = json.dumps({"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args: object) -> None:
        pass


def start(server: Server, corpus: Path, cache: Path, limit: int, concurrency: int):
    server.arrivals = []
    flags = f"--system openai/delay --base-url http://127.0.0.1:{server.server_port}/v1 "
    flags += f"--method bigram --limit {limit} --concurrency {concurrency} --json"
    return subprocess.Popen(
        [sys.executable, "-m", "sumtrace", "audit", corpus, *flags.split()],
        env=os.environ | {"SUMTRACE_CACHE": str(cache), "OPENAI_API_KEY": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def finish(process: subprocess.Popen) -> bytes:
    result, errors = process.communicate()
    if process.returncode:
        sys.exit(errors.decode())
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=data_set, help="A file, or a public corpus's name.")
    parser.add_argument("--documents", type=int, default=256)
    parser.add_argument("--delay", type=float, default=1.0, help="seconds")
    given = parser.parse_args()
    with Server(given.delay) as server, TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def run(cache: str, limit: int = given.documents, concurrency: int = CONCURRENCY):
            return start(server, given.corpus, Path(folder, cache), limit, concurrency)

        finish(run("single", 10, 1))
        single = server.throughput()
        first = finish(run("whole"))
        many, needed = server.throughput(), len(server.arrivals)
        second = finish(run("whole"))
        repeated = len(server.arrivals)
        process = run("killed")
        while len(server.arrivals) < needed * 0.4 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        process.communicate()
        time.sleep(given.delay)  # let the requests that were already sent arrive
        before = len(server.arrivals)
        resumed = finish(run("killed"))
        twice = before + len(server.arrivals) - needed

    checks = {
        f"{CONCURRENCY} at once: {many:.2f} replies/s against {single:.2f}, {many / single:.1f}x "
        f"(target {TARGET}x)": many / single >= TARGET,
        f"second run: {repeated} requests, and the same result": not repeated and second == first,
        f"killed after {before} of {needed} requests: the same result": resumed == first,
        f"sent twice, being in flight at the kill: {twice}": twice <= CONCURRENCY,
    }
    for line, passed in checks.items():
        print("ok    " if passed else "MISSED", line)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
