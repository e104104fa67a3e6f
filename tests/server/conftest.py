import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from starlette.testclient import TestClient

from comity import Classifier
from comity.scoring.cancellation import Cancelled, checkpoint
from comity.server.app import create_app
from comity.server.limits import Limits
from comity.server.running import Address, Server

PATIENCE = 60  # Seconds. Only a failing test waits this long.


@pytest.fixture(scope="session")
def client(fast):
    with TestClient(create_app(fast)) as client:
        yield client


@pytest.fixture(scope="session")
def serving():
    """Start `comity serve` on a free loopback port; give its address and process."""

    @contextmanager
    def serve(*options, key=""):
        command = [sys.executable, "-m", "comity", "serve", "--port", "0", *map(str, options)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(
            command, env=os.environ | {"COMITY_API_KEY": key}, **pipes
        ) as process:
            try:
                process.notices = []
                while "listening on" not in (line := process.stdout.readline()):
                    assert line, process.notices
                    process.notices.append(line)
                yield line.split()[-1], process
            finally:
                process.terminate()

    return serve


class SlowModel(Classifier):
    """Stays on any text that holds "wait" until it is released, and fails on "poison"."""

    def __init__(self):
        super().__init__("fast", threads=1)
        self.calls, self.release = [], threading.Event()
        self.started, self.stopped = threading.Semaphore(0), threading.Semaphore(0)

    def judge(self, texts, language=None):
        self.calls.append(list(texts))
        if "poison" in texts:
            raise RuntimeError("the stand-in model failed")
        if any("wait" in text for text in texts):
            self.started.release()
            try:
                while not self.release.wait(0.01):
                    checkpoint()
            except Cancelled:
                self.stopped.release()
                raise
        return super().judge([text[:100] for text in texts], language)


@pytest.fixture
def slow():
    model = SlowModel()
    yield model
    model.release.set()


class Running:
    """A server in a thread of this process, and ways to call it."""

    def __init__(self, stack, model, limits, **options):
        self._stack = stack
        listener = stack.enter_context(Address.resolve("127.0.0.1", 0).listen())
        self._address = listener.getsockname()
        self.url = f"http://127.0.0.1:{self._address[1]}"
        server = Server(create_app(model, limits=limits, **options), limits)
        thread = threading.Thread(target=server.serve_until_stopped, args=[listener])
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        self.http = stack.enter_context(
            httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False)
        )

    def connect(self, first=b""):
        connection = self._stack.enter_context(socket.create_connection(self._address, PATIENCE))
        connection.sendall(first)
        return connection

    def post(self, path, body, *, length=None, headers=""):
        """Send a request, or the start of one, and return its connection without waiting."""
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{headers}"
        return self.connect(f"{head}Content-Length: {length or len(body)}\r\n\r\n".encode() + body)

    def until(self, metric, value):
        deadline = time.monotonic() + PATIENCE
        while f"\n{metric} {value}.0\n" not in (report := self.http.get("/metrics").text):
            assert time.monotonic() < deadline, report
            time.sleep(0.01)


@pytest.fixture
def running(fast):
    def run(model=fast, limits=None, **options):
        return Running(stack, model, Limits(**limits or {}), **options)

    with ExitStack() as stack:
        yield run
