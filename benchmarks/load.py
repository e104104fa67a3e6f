"""A bounded load test of servers that it starts itself, on loopback."""

import argparse
import json
import re
import selectors
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psutil

from comity import Classifier
from speed import seconds
from systems import real_comments

CALLERS = 16
_COMMENTS = {"fast": 12_000}
_USUAL_COMMENTS = 3_000
_WARM_UP = 200
_LENGTH = re.compile(rb"content-length: (\d+)")
_PATIENCE_SECONDS = 120


def request(path: str, body: object) -> bytes:
    content = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n\r\n"
    return head.encode() + content


def analyze(texts: list[str]) -> list[bytes]:
    wanted = {"requestedAttributes": {"TOXICITY": {}}, "languages": ["en"]}
    return [request("/v1alpha1/comments:analyze", {"comment": {"text": t}} | wanted) for t in texts]


def classify(texts: list[str]) -> list[bytes]:
    return [request("/v1/classify", {"text": text}) for text in texts]


def classify_hundreds(texts: list[str]) -> list[bytes]:
    starts = range(0, len(texts), 100)
    return [request("/v1/classify", {"texts": texts[start : start + 100]}) for start in starts]


LOADS = {"analyze": analyze, "classify": classify, "classify, 100 a request": classify_hundreds}


def send_all(port: int, requests: list[bytes], callers: int) -> list[float]:
    """Return each request's wait. A caller sends its next as soon as it has a reply.

    This uses bare sockets, since a full client would take as much processor time as the server.
    """
    unsent, waits = iter(requests), []
    with selectors.DefaultSelector() as selector, ExitStack() as stack:
        sent_at: dict[socket.socket, float] = {}
        received: dict[socket.socket, bytes] = {}

        def send_next(connection: socket.socket) -> None:
            if message := next(unsent, None):
                sent_at[connection], received[connection] = time.perf_counter(), b""
                connection.sendall(message)

        for _ in range(callers):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            selector.register(connection, selectors.EVENT_READ, connection)
            send_next(connection)
        while len(waits) < len(requests):
            if not (ready := selector.select(_PATIENCE_SECONDS)):
                raise SystemExit("the server stopped answering")
            for key, _ in ready:
                if not (data := key.data.recv(2**16)):
                    raise SystemExit("the server closed a connection")
                received[key.data] += data
                head, ended, body = received[key.data].partition(b"\r\n\r\n")
                if ended and len(body) == int(_LENGTH.search(head)[1]):
                    if not head.startswith(b"HTTP/1.1 200"):
                        raise SystemExit(body.decode())
                    waits.append(time.perf_counter() - sent_at[key.data])
                    send_next(key.data)
    return waits


@contextmanager
def serving(model: str, workers: int) -> Iterator[tuple[int, list[psutil.Process]]]:
    """Give a server's port and its processes."""
    options = ["--port", "0", "--model", model, "--workers", str(workers)]
    command = [sys.executable, "-m", "comity", "serve", *options]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr:
                if "listening" in line:
                    yield int(line.rpartition(":")[2]), [server, *server.children()]
                    return
                print(line, end="", file=sys.stderr)
            raise SystemExit("the server did not start")
        finally:
            server.terminate()


def processor_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def measure(model: str, worker_counts: list[int], count: int) -> None:
    # Each load has its own comments, so that none gains from words that another left in a cache.
    comments = real_comments(_WARM_UP + len(LOADS) * count, seed=2)
    warm_up, classifier = comments[:_WARM_UP], Classifier(model)
    samples = {name: comments[_WARM_UP + n :: len(LOADS)] for n, name in enumerate(LOADS)}
    classifier.predict_proba(warm_up)
    start = time.process_time()
    library = {
        name: count / seconds(lambda texts=texts: classifier.predict_proba(texts))
        for name, texts in samples.items()
    }
    spent = 1000 * (time.process_time() - start) / (len(LOADS) * count)
    print(
        f"{model}, library: {statistics.mean(library.values()):,.0f} comments a second, "
        f"{spent:.3f} processor ms a comment"
    )
    for workers in worker_counts:
        with serving(model, workers) as (port, processes):
            send_all(port, analyze(warm_up[::2]), CALLERS)
            alone = statistics.median(send_all(port, analyze(warm_up[1::2]), 1))
            print(f"{model}, --workers {workers}: one caller's median wait {1000 * alone:.1f} ms")
            for name, texts in samples.items():
                requests = LOADS[name](texts)
                server, callers = processor_seconds(processes), time.process_time()
                start = time.perf_counter()
                waits = send_all(port, requests, CALLERS)
                rate = count / (time.perf_counter() - start)
                server, callers = (
                    processor_seconds(processes) - server,
                    time.process_time() - callers,
                )
                slowest = sorted(waits)[len(waits) * 99 // 100]
                memory = sum(process.memory_info().rss for process in processes)
                print(
                    f"  {name}: {rate:,.0f} comments a second ({rate / library[name]:.0%}), "
                    f"p99 {1000 * slowest:.0f} ms, {memory / 1e6:.0f} MB; processor ms a comment: "
                    f"server {1000 * server / count:.3f}, callers {1000 * callers / count:.3f}"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", default=["default", "fast"])
    parser.add_argument("--workers", nargs="+", type=int, default=[1, 2])
    parser.add_argument(
        "--comments", type=int, help="for each load; by default, a few seconds' work"
    )
    options = parser.parse_args()
    for model in options.model:
        measure(model, options.workers, options.comments or _COMMENTS.get(model, _USUAL_COMMENTS))


if __name__ == "__main__":
    main()
