import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from selenium import webdriver


@pytest.fixture
def browser():
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    for flag in [
        "--headless",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": 360, "height": 700}}
    )
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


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
