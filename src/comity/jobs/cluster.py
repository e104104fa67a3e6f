"""Running jobs on Ray. Every unit of work can be done twice safely, so a lost one is retried."""

import json
import logging
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import ray

from comity.errors import ComityError, InputError
from comity.jobs.job import Assess, Assessment, Job
from comity.jobs.resume import run_unless_done
from comity.jobs.tally import Tally
from comity.scoring.classifier import Classifier
from comity.scoring.inputs import batches
from comity.scoring.storage.folder import locate
from comity.tables.locations import Location

_RETRIES = 5


class Worker:
    """Loads the model once, from files that Ray brings, so that nodes need no copy of it."""

    def __init__(self, shipped: list[Any]) -> None:
        files, thresholds, self._jobs = ray.get(shipped[0])
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            self.classifier = Classifier(folder, thresholds=thresholds, threads=1)

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[str]]:
        folder, jobs = self._jobs
        outcomes = []
        for number in batch["item"]:
            try:
                tally, earlier = run_unless_done(jobs[number], self.classifier, folder)
                outcomes.append(json.dumps({"tally": asdict(tally), "earlier": earlier}))
            except (ComityError, OSError) as error:
                outcomes.append(json.dumps({"error": str(error)}))
        return {"outcome": outcomes}


class ChunkWorker:
    """Is given the model with each call and loads it at the first, so a restart needs nothing."""

    _worker: Worker | None = None

    def assess(self, shipped: list[Any], texts: list[str]) -> Assessment:
        self._worker = self._worker or Worker(shipped)
        return self._worker.classifier.assess(texts)


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Join a running cluster. Comity starts none: a new one would be open to the network."""
    if address == "local":
        raise InputError("start Ray with `ray start --head`, and pass --ray with no address")
    try:
        ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"cannot join the Ray cluster at {address!r}: {error}") from error
    try:
        yield
    finally:
        ray.shutdown()


def run_folder(
    jobs: list[Job], classifier: Classifier, folder: Location
) -> Iterator[tuple[Tally, bool]]:
    """Score a file a task on Ray Data. Workers read and write the files themselves."""
    if any(job.inputs[0].standard for job in jobs):
        raise InputError("workers cannot read standard input; write to one file, not a folder")
    jobs = [replace(j, inputs=[j.inputs[0].absolute()], output=j.output.absolute()) for j in jobs]
    shipped = _ship(classifier, (folder.absolute(), jobs))
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    outcomes = ray.data.from_items(
        list(range(len(jobs))), override_num_blocks=len(jobs)
    ).map_batches(
        Worker,
        fn_constructor_args=(shipped,),
        batch_size=None,
        compute=ray.data.ActorPoolStrategy(
            size=min(_cpus(), len(jobs)), max_tasks_in_flight_per_actor=1
        ),
        num_cpus=1,
    )
    for batch in outcomes.iter_batches(batch_size=None):
        for outcome in map(json.loads, batch["outcome"]):
            if "error" in outcome:
                raise InputError(outcome["error"])
            yield Tally(**outcome["tally"]), outcome["earlier"]


def spread(classifier: Classifier) -> Assess:
    """Return an `assess` that shares each chunk among the cluster's processors."""
    actor: Any = ray.remote(num_cpus=1, max_restarts=-1, max_task_retries=_RETRIES)(ChunkWorker)
    shipped = _ship(classifier)
    idle = deque(actor.remote() for _ in range(_cpus()))

    def assess(texts: list[str]) -> Assessment:
        share = max(sum(map(len, texts)) // (3 * len(idle)), 5_000)
        busy: dict[Any, Any] = {}
        results = []
        for part in batches(texts, share):
            if not idle:
                idle.append(busy.pop(ray.wait(list(busy))[0][0]))
            worker = idle.popleft()
            results.append(worker.assess.remote(shipped, part))
            busy[results[-1]] = worker
        scores, supported = zip(*ray.get(results), strict=True)
        idle.extend(busy.values())
        return np.concatenate(scores), np.concatenate(supported)

    return assess


def _ship(classifier: Classifier, jobs: object = None) -> list[Any]:
    """Return a reference, in a list, that the caller must hold while any worker may restart."""
    files = {
        path.name: path.read_bytes() for path in locate(classifier.name).iterdir() if path.is_file()
    }
    return [ray.put((files, classifier.thresholds, jobs))]


def _cpus() -> int:
    return max(int(ray.cluster_resources().get("CPU", 1)), 1)
