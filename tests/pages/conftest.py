import shutil

import pytest

from browser import PHONE, Browser


@pytest.fixture(scope="session")
def _chromium():
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and chromedriver")
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(_chromium):
    """A browser as wide as a phone. A script's error, or a breach of a page's policy, fails."""
    _chromium.resize(*PHONE)
    yield _chromium
    _chromium.execute_script("try { localStorage.clear() } catch {}")
    _chromium.get("about:blank")
    logged = _chromium.get_log("browser")
    assert [entry["message"] for entry in logged if entry["source"] != "network"] == []
