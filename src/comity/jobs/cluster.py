"""Running work on Ray. Every piece can be done twice safely, so a lost one is retried."""

import logging
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util import ActorPool

from comity.errors import ComityError, InputError
from comity.scoring.classifier import Classifier
from comity.scoring.inputs import batches
from comity.scoring.results import Verdicts
from comity.scoring.storage.folder import locate

_RETRIES = 5


class Worker:
    """Is given the model with each call and loads it at the first, so a restart needs nothing."""

    _classifier: Classifier | None = None

    def run(self, shipped: list[Any], work: Callable[..., Any], number: int, item: Any) -> Any:
        if self._classifier is None:
            files, settings = ray.get(shipped[0])
            # It lasts as long as the worker, since some files are read only when first needed.
            self._folder = tempfile.TemporaryDirectory()
            for name, content in files.items():
                Path(self._folder.name, name).write_bytes(content)
            self._classifier = Classifier(self._folder.name, **settings, threads=1)
        return number, work(self._classifier, item)


class Cluster:
    """A worker for each of a cluster's processors. Nodes need no copy of the model."""

    def __init__(self, classifier: Classifier, most_workers: int | None) -> None:
        paths = filter(Path.is_file, locate(classifier.name).iterdir())
        settings = {
            "thresholds": classifier.thresholds,
            "policy": classifier.policy.as_dict(),
            "language": classifier.language,
        }
        # In a list, so that Ray passes the reference and not the files.
        self._shipped = [ray.put(({path.name: path.read_bytes() for path in paths}, settings))]
        cpus = max(int(ray.cluster_resources().get("CPU", 1)), 1)
        self._size = min(cpus, most_workers or cpus)
        actor: Any = ray.remote(num_cpus=1, max_restarts=-1, max_task_retries=_RETRIES)(Worker)
        self._pool = ActorPool([actor.remote() for _ in range(self._size)])

    def run[Item, Outcome](
        self, work: Callable[[Classifier, Item], Outcome], items: Iterable[Item]
    ) -> Iterator[tuple[int, Outcome]]:
        """Yield each item's index and the outcome of `work` on it, as each finishes."""

        def submit(worker: Any, numbered: Any) -> Any:
            return worker.run.remote(self._shipped, work, *numbered)

        try:
            yield from self._pool.map_unordered(submit, list(enumerate(items)))
        except RayTaskError as error:
            if isinstance(error.cause, ComityError | OSError):
                raise InputError(str(error.cause)) from None
            raise
        except RayError as error:
            raise InputError(f"the Ray cluster could not finish the job: {error}") from error

    def judge(self, texts: list[str]) -> Verdicts:
        share = max(sum(map(len, texts)) // (3 * self._size), 5_000)
        parts = dict(self.run(Classifier.judge, batches(texts, share)))
        return Verdicts.joined([parts[number] for number in sorted(parts)])


@contextmanager
def connected(address: str, classifier: Classifier, most_workers: int | None) -> Iterator[Cluster]:
    """Join a running cluster. Comity starts none: a new one would be open to the network."""
    if address == "local":
        raise InputError("start Ray with `ray start --head`, and pass --ray with no address")
    try:
        ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"cannot join the Ray cluster at {address!r}: {error}") from error
    try:
        yield Cluster(classifier, most_workers)
    finally:
        ray.shutdown()
