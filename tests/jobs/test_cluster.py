"""Scoring on a Ray cluster."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from samples import RUDE, labelled_rows, read_csv, write_csv

FAST = ("--model", "fast")


def kill_a_busy_worker(job):
    while job.poll() is None:
        for process in psutil.Process().children(recursive=True):
            try:
                title = " ".join(process.cmdline())
            except psutil.Error:
                continue
            if title.strip() == "ray::Worker.run":
                os.kill(process.pid, signal.SIGKILL)
                return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize("output", ["", ".csv"], ids=["folder", "file"])
def test_a_killed_worker_loses_and_doubles_nothing(comity, cluster, output):
    Path("in").mkdir()
    for number in range(6):
        write_csv(f"in/{number}.csv", labelled_rows(250, seed=number))
    command = [
        sys.executable,
        "-m",
        "comity",
        "score",
        "in",
        "-o",
        f"ray{output}",
        "--ray",
        cluster,
        *FAST,
    ]
    with subprocess.Popen(command) as job:
        assert kill_a_busy_worker(job)
        assert job.wait(300) == 0
    comity("score", "in", "-o", f"here{output}", *FAST)
    here, there = (
        [
            row
            for path in sorted(Path(name).glob("*.csv")) or [name + output]
            for row in read_csv(path)
        ]
        for name in ("here", "ray")
    )
    assert len(here) == 1500 and [row["text"] for row in there] == [row["text"] for row in here]
    scores = [[float(row["toxic_score"]) for row in rows] for rows in (here, there)]
    assert scores[1] == pytest.approx(scores[0], abs=1e-4)


def test_workers_use_an_object_store_and_the_policy_and_resume(comity, cluster, bucket):
    Path("ours.toml").write_text('deny = ["goldseller"]')
    for name in "abc":
        bucket.put(f"in/{name}.csv", "text\nvisit goldseller\n")
    command = ["score", bucket.uri("in/"), "-o", bucket.uri("out/"), "--policy", "ours.toml"]
    comity(*command, "--ray", cluster, *FAST)
    assert all(bucket.get(f"out/{name}.csv").endswith(",block\r\n") for name in "abc")
    bucket.put("in/d.csv", f"text\n{RUDE}\n")
    assert "3 rows were already scored" in comity(*command, "--ray", cluster, *FAST).err
    bucket.put("in/e.csv", "a,b\n1,2\n")
    error = comity(*command, "--ray", cluster, *FAST, code=1).err
    assert "in/e.csv has no usual text column" in error and "Traceback" not in error
