"""Scorers that combine others' logits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comity.scoring.arrays import Floats, sigmoid
from comity.scoring.scorers.base import Scorer


@dataclass(frozen=True, eq=False)
class Average(Scorer):
    """The weighted mean of several scorers' logits."""

    type = "average"
    scorers: Sequence[Scorer]
    weights: Sequence[float]

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.scorers) or not math.isclose(sum(self.weights), 1):
            raise ValueError("an average needs a weight for each scorer, and they must sum to 1")

    @property
    def children(self) -> Sequence[Scorer]:
        return self.scorers

    def logits(self, windows: Sequence[str]) -> Floats:
        pairs = zip(self.weights, self.scorers, strict=True)
        weighted = [np.float32(weight) * scorer.logits(windows) for weight, scorer in pairs]
        return sum(weighted[1:], weighted[0])


@dataclass(frozen=True, eq=False)
class Cascade(Scorer):
    """A cheap scorer reads every window, and a costly one only those that look suspect."""

    type = "cascade"
    cheap: Scorer
    costly: Scorer
    costly_weights: Sequence[float]
    """For each label, the costly scorer's weight in the mean of the two logits."""
    threshold: float
    """A window goes on if the cheap scorer's highest probability, over its length, passes this.

    The division is by characters: a short window costs less to read, so it needs less suspicion.
    """
    ramp: float = 4.0
    """The weights grow from 0 at the threshold to full at this multiple of it: no score jumps."""
    length_power: float = 1.0
    """The length is raised to this first. Over 1, the time goes to short windows above all."""

    def __post_init__(self) -> None:
        if len(self.costly_weights) != self.label_count:
            raise ValueError(f"costly_weights must be {self.label_count} numbers, one a label")
        if not all(0 <= value <= 1 for value in (self.threshold, *self.costly_weights)):
            raise ValueError("a cascade's threshold and costly_weights must be from 0 to 1")
        if not (self.ramp > 1 and 0 <= self.length_power <= 4):
            raise ValueError("a cascade's ramp must be over 1, and its length_power from 0 to 4")

    @property
    def children(self) -> Sequence[Scorer]:
        return self.cheap, self.costly

    def logits(self, windows: Sequence[str]) -> Floats:
        return self.refine(windows, self.estimate(windows))

    def estimate(self, windows: Sequence[str]) -> Floats:
        return self.cheap.logits(windows)

    def refine(self, windows: Sequence[str], estimates: Floats) -> Floats:
        suspicion = self.suspicion(windows, estimates)
        rows = np.flatnonzero(suspicion > self.threshold)
        costly = self.costly.logits([windows[row] for row in rows.tolist()])
        excess = np.log(suspicion[rows] / max(self.threshold, 1e-30)) / np.log(self.ramp)
        weights = np.minimum(excess, 1)[:, None] * self.costly_weights
        logits = estimates.copy()
        logits[rows] += weights * (costly - logits[rows])
        return logits

    def suspicion(self, windows: Sequence[str], estimates: Floats) -> Floats:
        """Return the figure for each window that is held against `threshold`."""
        lengths = np.fromiter(map(len, windows), np.float32, len(windows))
        suspicion: Floats = (
            sigmoid(estimates.max(axis=1)) / lengths.clip(min=1) ** self.length_power
        )
        return suspicion
