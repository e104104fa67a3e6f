"""What every scorer does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from comity.scoring.arrays import Floats


class Scorer(ABC):
    """Gives each window a logit a label, whatever other windows are in the batch."""

    type: ClassVar[str]

    @abstractmethod
    def logits(self, windows: Sequence[str]) -> Floats:
        """Return logits (windows, labels)."""

    def estimate(self, windows: Sequence[str]) -> Floats:
        """Return a cheap estimate of `logits`, for a caller that may need no more."""
        return self.logits(windows)

    def refine(self, windows: Sequence[str], estimates: Floats) -> Floats:
        """Return `logits(windows)`, given `estimate(windows)`."""
        return estimates

    @property
    def children(self) -> Sequence[Scorer]:
        return ()

    @property
    def label_count(self) -> int:
        counts = {child.label_count for child in self.children}
        if len(counts) != 1:
            raise ValueError(f"the parts of a {self.type} scorer have {sorted(counts)} labels")
        return counts.pop()

    def walk(self) -> Iterator[Scorer]:
        """Yield this scorer and every one below it."""
        yield self
        for child in self.children:
            yield from child.walk()
