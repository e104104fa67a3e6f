"""A bounded load test of a server that it starts itself, on loopback."""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

import psutil

from comity import Classifier
from speed import seconds
from systems import real_comments

CALLERS = 16


def request(path: str, body: object) -> bytes:
    content = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n\r\n"
    return head.encode() + content


async def caller(port: int, requests: Iterator[bytes]) -> list[float]:
    """Send requests one after another on one connection. A full client would cost a core."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    waits = []
    for message in requests:
        start = time.perf_counter()
        writer.write(message)
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        if b" 200 " not in head[:15] and b" 400 " not in head[:15]:  # 400: not English.
            raise SystemExit(head.decode())
        waits.append(time.perf_counter() - start)
    writer.close()
    return waits


async def load(port: int, requests: list[bytes], callers: int) -> tuple[float, list[float]]:
    start, shared = time.perf_counter(), iter(requests)
    waits = await asyncio.gather(*(caller(port, shared) for _ in range(callers)))
    return time.perf_counter() - start, [wait for each in waits for wait in each]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--comments", type=int, default=5_000)
    options = parser.parse_args()
    texts, model = real_comments(options.comments, seed=2), Classifier(options.model)
    library = len(texts) / seconds(lambda: model.predict_proba(texts))
    print(f"library: {library:,.0f} comments a second")
    wanted = {"requestedAttributes": {"TOXICITY": {}}}
    hundreds = [texts[start : start + 100] for start in range(0, len(texts), 100)]
    loads = {
        "analyze": [
            request("/v1alpha1/comments:analyze", {"comment": {"text": t}} | wanted) for t in texts
        ],
        "classify": [request("/v1/classify", {"text": text}) for text in texts],
        "classify, 100 a request": [request("/v1/classify", {"texts": some}) for some in hundreds],
    }
    command = [sys.executable, "-m", "comity", "serve", "--port", "0", "--model", options.model]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(
                next(line for line in server.stderr if "listening" in line).rpartition(":")[2]
            )
            _, alone = asyncio.run(load(port, loads["analyze"][:300], 1))
            print(f"one caller: median {1000 * statistics.median(alone):.1f} ms")
            for name, requests in loads.items():
                taken, waits = asyncio.run(load(port, requests, CALLERS))
                rate, worst = len(texts) / taken, statistics.quantiles(waits, n=100)[-1]
                print(
                    f"{name}: {rate:,.0f} comments a second ({rate / library:.0%}), "
                    f"p99 {1000 * worst:.0f} ms, {server.memory_info().rss / 1e6:.0f} MB"
                )
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
