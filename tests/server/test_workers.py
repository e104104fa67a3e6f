import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest

PATIENCE = 120


@pytest.fixture(autouse=True)
def own_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def other_workers(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


@contextmanager
def connected_elsewhere(address, paused):
    """Give a client whose connection another worker than `paused` has accepted."""
    with httpx.Client(
        base_url=address, timeout=PATIENCE, limits=httpx.Limits(keepalive_expiry=None)
    ) as client:
        paused.suspend()
        try:
            client.get("/health")
        finally:
            paused.resume()
        yield client


def test_workers_share_metrics_and_feedback_and_stop_together(serving, tmp_path):
    def suggest(client, name):
        for number in range(20):
            body = {
                "comment": {"text": f"{name} {number} " + "long " * 500},
                "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}},
            }
            client.post("/v1alpha1/comments:suggestscore", json=body).raise_for_status()

    feedback = tmp_path / "feedback.jsonl"
    with serving("--model", "fast", "--workers", 2, "--feedback", feedback) as (address, process):
        first, (second,) = psutil.Process(process.pid), other_workers(process)
        with connected_elsewhere(address, second) as a, connected_elsewhere(address, first) as b:
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(suggest, (a, b), "ab"))
            counted = 'comity_requests_total{route="suggestscore",status="200"} 40.0'
            assert counted in a.get("/metrics").text and counted in b.get("/metrics").text
        assert len({json.loads(line)["text"] for line in feedback.read_text().splitlines()}) == 40
        second.kill()
        assert "starting another" in process.stdout.readline()
        deadline = time.monotonic() + PATIENCE
        while not other_workers(process) and time.monotonic() < deadline:
            time.sleep(0.05)
        with connected_elsewhere(address, first) as replacement:
            assert counted in replacement.get("/metrics").text
        process.terminate()
        # The pipe ends only when every process that holds it has.
        assert process.communicate(timeout=PATIENCE)[0] == "" and process.returncode == 0
        assert list(tmp_path.iterdir()) == [feedback]


def test_no_worker_outlives_a_killed_server(serving):
    with serving("--model", "fast", "--workers", 2) as (address, process):
        process.kill()
        process.communicate(timeout=PATIENCE)
        with pytest.raises(httpx.ConnectError):
            httpx.get(f"{address}/health")
