"""The scorer that is read from disk only when a text needs it."""

from collections.abc import Callable, Sequence
from threading import Lock

from comity.scoring.arrays import Floats
from comity.scoring.scorers.base import Scorer


class Deferred(Scorer):
    """Stands in for the scorer that `load` returns. It is stored as that scorer."""

    def __init__(self, load: Callable[[], Scorer]) -> None:
        self._load, self._lock = load, Lock()
        self._scorer: Scorer | None = None

    @property
    def scorer(self) -> Scorer:
        if self._scorer is None:
            with self._lock:  # Or each thread of a batch would load a copy.
                self._scorer = self._scorer or self._load()
        return self._scorer

    @property
    def children(self) -> Sequence[Scorer]:
        return (self.scorer,)

    def logits(self, windows: Sequence[str]) -> Floats:
        return self.scorer.logits(windows)
