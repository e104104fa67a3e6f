"""Labelled texts, as training and metrics take them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Spans = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Examples:
    """Texts with targets (rows, labels) from 0 to 1, NaN where unknown, and a weight a row.

    `spans` may give, for some rows, the (start, end) of the words to blame, and `splits` the
    part that the file puts each row in.
    """

    texts: Sequence[str]
    labels: tuple[str, ...]
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]
    spans: Sequence[Spans | None] | None = None
    splits: Sequence[str] | None = None
    groups: Sequence[str] | None = None
    """Each row's value in the column that figures are broken down by."""
    places: Sequence[str] | None = None
    """Where each row was read, such as "labels.csv, line 7"."""
    left_out: int = 0
    """How many rows of the files were broken, or had no text, label or weight."""

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: NDArray[np.intp]) -> Examples:
        """Return the given rows."""
        return Examples(
            [self.texts[row] for row in rows],
            self.labels,
            self.targets[rows],
            self.weights[rows],
            None if self.spans is None else [self.spans[row] for row in rows],
            None if self.splits is None else [self.splits[row] for row in rows],
            None if self.groups is None else [self.groups[row] for row in rows],
            None if self.places is None else [self.places[row] for row in rows],
        )
