import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from comity.server.app import create_app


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
                yield process.stdout.readline().split()[-1], process
            finally:
                process.terminate()

    return serve
