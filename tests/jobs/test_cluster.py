"""A real Ray cluster of two nodes, on loopback."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from samples import labelled_rows, read_csv, write_csv


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    # Without this file, Ray asks cloud metadata addresses where it is running.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 1\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps Ray on loopback.
        from ray.cluster_utils import Cluster

        nodes = Cluster()
        for _ in range(2):
            nodes.add_node(
                num_cpus=1,
                include_dashboard=False,
                object_store_memory=2 * 10**8,
                node_ip_address="127.0.0.1",
            )
        yield nodes.address
        nodes.shutdown()


def kill_a_busy_worker(job):
    while job.poll() is None:
        for process in psutil.Process().children(recursive=True):
            try:
                title = " ".join(process.cmdline())
            except psutil.Error:
                continue
            if title.startswith("ray::") and title.strip().endswith(
                ("Worker.assess", "Worker)).submit")
            ):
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
    ]
    with subprocess.Popen(command) as job:
        assert kill_a_busy_worker(job)
        assert job.wait(300) == 0
    comity("score", "in", "-o", f"here{output}")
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
