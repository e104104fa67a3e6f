"""The library's front door."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import compress
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from comity.errors import InputError, ModelError
from comity.scoring.arrays import Floats
from comity.scoring.cpus import available_cpus
from comity.scoring.explain import explain
from comity.scoring.inputs import batches, checked, each_text
from comity.scoring.pipeline import Pipeline
from comity.scoring.results import Result, Span
from comity.scoring.storage.folder import BUNDLED, fingerprint, load_pipeline, locate
from comity.scoring.storage.manifest import Manifest

T = TypeVar("T")

_BATCH = 400_000  # Characters that a thread takes at once.
_LEAST_BATCH = 2_000


class Classifier:
    """Scores comments. It is safe to share between threads, to pickle and to use after a fork.

    Args:
        model: "default", "fast", or the path of a model folder.
        thresholds: One threshold for all labels, or some labels' own, in place of the model's.
        threads: How many threads score a batch; by default, as many as the process may use.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "default",
        *,
        thresholds: float | Mapping[str, float] | None = None,
        threads: int | None = None,
    ) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise InputError(f"threads must be a whole number from 1, not {threads!r}")
        folder = locate(model)
        self._model = load_pipeline(folder)
        self.fingerprint = fingerprint(folder)
        self.name = str(model if model in BUNDLED else folder)
        self.labels: tuple[str, ...] = tuple(self.manifest.labels)
        own = dict(zip(self.labels, self.manifest.thresholds, strict=True))
        self._thresholds = _resolved(thresholds, own)
        self._threads = threads
        self.threads = threads or available_cpus()

    @property
    def manifest(self) -> Manifest:
        """The model's stored settings."""
        return self._model.manifest

    @property
    def thresholds(self) -> dict[str, float]:
        """The score from which each label fires."""
        return dict(zip(self.labels, self._thresholds.tolist(), strict=True))

    def with_thresholds(self, thresholds: float | Mapping[str, float]) -> "Classifier":
        """Return a classifier that shares this one's model, with some thresholds changed."""
        changed = object.__new__(Classifier)
        vars(changed).update(vars(self), _thresholds=_resolved(thresholds, self.thresholds))
        return changed

    def classify(self, text: str) -> Result:
        """Score one text."""
        return next(self._results(*self._assess([checked(text)])))

    def classify_many(self, texts: Iterable[str]) -> Iterator[Result]:
        """Score any iterable or column of texts lazily, in order."""
        groups = batches(each_text(texts), 4 * _BATCH * self.threads, start=_LEAST_BATCH)
        return (result for group in groups for result in self._results(*self.assess(group)))

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Return probabilities, (len(texts), len(labels))."""
        return np.concatenate(self._in_threads(self._model.probabilities, texts))

    def assess(self, texts: Iterable[str]) -> tuple[Floats, NDArray[np.bool_]]:
        """Return `predict_proba(texts)`, and whether each text is supported."""
        scores, supported = zip(*self._in_threads(self._assess, texts), strict=True)
        return np.concatenate(scores), np.concatenate(supported)

    def fired(self, scores: Floats) -> NDArray[np.bool_]:
        """Return which of `predict_proba`'s scores are at or over their threshold."""
        return scores >= self._thresholds

    def explain(self, text: str) -> list[Span]:
        """Return the words to blame, in order: some for a flagged text, none for a harmless one."""
        return explain(self._model, self._thresholds, checked(text))

    def __repr__(self) -> str:
        return f"Classifier({self.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._model = _shared(locate(self.name), self.fingerprint)
        self.threads = self._threads or available_cpus()

    def _assess(self, texts: list[str]) -> tuple[Floats, NDArray[np.bool_]]:
        assessment = self._model.assess(texts)
        return assessment.scores, assessment.supported

    def _results(self, scores: Floats, supported: NDArray[np.bool_]) -> Iterator[Result]:
        rows = zip(scores.tolist(), self.fired(scores).tolist(), supported.tolist(), strict=True)
        for row, fired, english in rows:
            labels = tuple(compress(self.labels, fired))
            yield Result(dict(zip(self.labels, row, strict=True)), labels, bool(labels), english)

    def _in_threads(self, work: Callable[[list[str]], T], texts: Iterable[str]) -> list[T]:
        every = list(each_text(texts))
        # Several parts a thread, since a screened model spends far longer on some than on others.
        share = sum(map(len, every)) // (4 * self.threads)
        least = _LEAST_BATCH if self._model.is_costly else 25 * _LEAST_BATCH
        parts = list(batches(every, min(max(share, least), _BATCH))) or [[]]
        if len(parts) == 1 or self.threads == 1:
            return list(map(work, parts))
        # A pool a call leaves no thread behind for a fork to lose.
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(work, parts))


@lru_cache(maxsize=4)
def _shared(folder: Path, expected: str) -> Pipeline:
    """Load a model once a process, however often a worker unpickles it."""
    model = load_pipeline(folder)
    if fingerprint(folder) != expected:
        raise ModelError(f"the model at {folder} is not the one that was pickled; load it anew")
    return model


def _resolved(
    given: float | Mapping[str, float] | None, thresholds: dict[str, float]
) -> NDArray[Any]:
    if given is not None:
        changes = given if isinstance(given, Mapping) else dict.fromkeys(thresholds, given)
        for label, value in changes.items():
            if label not in thresholds:
                raise InputError(f"no label {label!r}; the model has {', '.join(thresholds)}")
            if not isinstance(value, Real) or not 0 < float(value) <= 1:
                raise InputError(f"a threshold must be over 0 and at most 1, not {value!r}")
            thresholds[label] = value
    return np.array(list(thresholds.values()), np.float64)
