"""The settings that a model folder keeps in `manifest.json`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from comity.scoring.text.preparation import PREPARATIONS

FORMAT = 2


@dataclass(frozen=True)
class Manifest:
    """Everything about a model but its networks. Lists of numbers follow the order of `labels`."""

    labels: list[str]
    preparation: str
    window: int
    """The most characters of prepared text that are read at once."""
    thresholds: list[float]
    slopes: list[float]
    intercepts: list[float]
    """A probability is sigmoid(slope * logit + intercept)."""
    vote: float = 0.0
    """The second stage's share of the screen's logits, where two stages screen."""
    blend: list[float] | None = None
    """The last stage's share of each logit, where others screen for it."""
    gate: float = 0.0
    """The last stage reads a window if the screen's top probability is this much a character."""
    at_most: dict[str, str] = field(default_factory=dict)
    """Labels whose score may not exceed another's."""
    sentences: bool = False
    """Whether a text that may be padded is also read a sentence at a time, as in format 1."""
    sentence_cost: float | None = None
    """A window's logit is at least that of a plainly abusive sentence in it, less this."""
    length_cost: float = 0.0
    """How far a doubtful logit falls each time a text's windows double in number, up to four."""
    english: bool = True
    blame_threshold: float = 0.5
    perspective: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    """For a label, the points `ours` and `theirs` of a rising map to Perspective's scale."""
    record: dict[str, Any] = field(default_factory=dict)
    """How the model was made; scoring does not read it."""

    def __post_init__(self) -> None:
        if self.preparation not in PREPARATIONS:
            raise ValueError(f"unknown preparation {self.preparation!r}")
        if not isinstance(self.window, int) or self.window < 12:
            raise ValueError(f"window is {self.window!r}, not a whole number from 12")
        if not self.labels or len({label.strip() for label in self.labels}) != len(self.labels):
            raise ValueError("labels must be distinct names")
        for name in ("thresholds", "slopes", "intercepts", *(["blend"] if self.blend else [])):
            values = np.array(getattr(self, name), float)
            if values.shape != (len(self.labels),) or not np.isfinite(values).all():
                raise ValueError(f"{name} must be {len(self.labels)} numbers, one a label")
        if not all(0 < threshold <= 1 for threshold in self.thresholds):
            raise ValueError("thresholds must be over 0 and at most 1")
        if not (0 <= self.gate <= 1 and 0 <= self.vote <= 1 and 0 < self.blame_threshold < 1):
            raise ValueError("gate, vote and blame_threshold must be from 0 to 1")
        if not (0 <= self.length_cost <= 2 and 0 <= (self.sentence_cost or 0) <= 9):
            raise ValueError("length_cost must be from 0 to 2, and sentence_cost from 0 to 9")
        if unknown := {*self.at_most, *self.at_most.values(), *self.perspective} - {*self.labels}:
            raise ValueError(f"{sorted(unknown)} are not among the labels")
