"""What a job found, in constant memory."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from comity.scoring.arrays import Floats
from comity.scoring.text.normalise import Mask

BINS = 10
_WORST, _EXCERPT = 25, 600


@dataclass
class Tally:
    """Counts over rows. Lists follow the model's labels."""

    labels: list[str]
    rows: int = 0
    blank: int = 0
    skipped: int = 0
    unsupported: int = 0
    flagged: int = 0
    fired: list[int] = field(default_factory=list)
    histogram: list[list[int]] = field(default_factory=list)
    worst: list[tuple[float, str, str, str]] = field(default_factory=list)
    """The top score, its label, the row's place and its text."""

    def __post_init__(self) -> None:
        self.fired = self.fired or [0] * len(self.labels)
        self.histogram = self.histogram or [[0] * BINS for _ in self.labels]

    def count(self, scores: Floats, fired: Mask, supported: Mask, present: Mask) -> None:
        """Count rows; those whose text is not `present` are only blank."""
        scores, fired, supported = scores[present], fired[present], supported[present]
        bins = np.minimum(scores * BINS, BINS - 1).astype(np.intp)
        counted = Tally(
            self.labels,
            rows=len(present),
            blank=len(present) - len(scores),
            unsupported=int((~supported).sum()),
            flagged=int(fired.any(axis=1).sum()),
            fired=fired.sum(axis=0).tolist(),
            histogram=[np.bincount(column, minlength=BINS).tolist() for column in bins.T],
        )
        self.add(counted)

    def remember(
        self, scores: Floats, flagged: Mask, quote: Callable[[int], tuple[str, str]]
    ) -> None:
        """Keep the worst flagged rows; `quote` gives a row's place and text."""
        rows = np.flatnonzero(flagged)
        found = []
        for row in rows[np.argsort(-scores[rows].max(axis=1), kind="stable")[:_WORST]]:
            place, text = quote(int(row))
            label = self.labels[scores[row].argmax()]
            found.append((float(scores[row].max()), label, place, text[:_EXCERPT]))
        self.add(Tally(self.labels, worst=found))

    def add(self, other: "Tally") -> None:
        for name in ("rows", "blank", "skipped", "unsupported", "flagged"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.fired = np.add(self.fired, other.fired).tolist()
        self.histogram = np.add(self.histogram, other.histogram).tolist()
        self.worst = heapq.nlargest(_WORST, [*self.worst, *other.worst], key=lambda row: row[0])
