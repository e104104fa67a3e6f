"""A model as `manifest.json` declares it: text steps, windows, a tree of scorers, calibration."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from comity.scoring.arrays import Floats, sigmoid
from comity.scoring.correction.layer import Correction
from comity.scoring.scorers import Network, Scorer
from comity.scoring.text.steps import TextStep
from comity.scoring.text.windows import Windows


@dataclass(frozen=True)
class Calibration:
    """A label's probability is sigmoid(slope * logit + intercept), perhaps with a bend."""

    type: ClassVar[str] = "sigmoid"
    slopes: Sequence[float]
    intercepts: Sequence[float]
    bends: Sequence[float] = ()
    steepness: Sequence[float] = ()
    """Below a label's bend, its calibrated logit falls this many times as fast."""

    def __post_init__(self) -> None:
        slopes, intercepts = np.array([self.slopes, self.intercepts], float)
        if not (np.isfinite([slopes, intercepts]).all() and (slopes > 0).all()):
            raise ValueError("slopes must be numbers over 0, and intercepts numbers")
        bends, steepness = np.array([self.bends, self.steepness], float)
        if not (np.isfinite([bends, steepness]).all() and (steepness > 0).all()):
            raise ValueError("steepness must be numbers over 0, and bends numbers")
        if len(bends) not in (0, len(slopes)):
            raise ValueError("a calibration has a bend for each label, or none")

    def probabilities(self, logits: Floats) -> Floats:
        slopes, intercepts = np.array([self.slopes, self.intercepts], np.float32)
        logits = logits * slopes + intercepts
        if self.bends:
            bends, steepness = np.array([self.bends, self.steepness], np.float32)
            logits = np.where(logits < bends, bends + (logits - bends) * steepness, logits)
        return sigmoid(logits)


@dataclass(frozen=True)
class LanguageScorer:
    """What takes the place of the manifest's own parts for text in some languages."""

    type: ClassVar[str] = "language-scorer"
    languages: Sequence[str]
    text_steps: Sequence[TextStep]
    windows: Windows
    scorer: Scorer
    """It is read from disk when a text first needs it."""
    calibration: Calibration
    shifts: dict[str, float] = field(default_factory=dict)
    """For a language, what to add to every intercept."""
    steepness_in_doubt: float = 1.0
    """How much steeper the bend is for text that may not be in the language. Names and lists
    get middling scores, which must not count as much as a comment's."""

    def __post_init__(self) -> None:
        if not np.isfinite(list(self.shifts.values())).all():
            raise ValueError("shifts must be numbers")
        if not 1 <= self.steepness_in_doubt <= 100:
            raise ValueError("steepness_in_doubt must be from 1 to 100")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """A whole model. Lists of numbers follow the order of `labels`."""

    labels: list[str]
    languages: Sequence[str]
    """Those that `scorer` knows. With none, every text counts as supported."""
    text_steps: Sequence[TextStep]
    windows: Windows
    scorer: Scorer
    calibration: Calibration
    language_scorers: Sequence[LanguageScorer] = ()
    corrections: Sequence[Correction] = ()
    """Applied in turn to the calibrated scores. The labels that they add end `labels`."""
    at_most: dict[str, str] = field(default_factory=dict)
    """Labels whose score may not exceed another's."""
    at_least: dict[str, list[str]] = field(default_factory=dict)
    """Labels whose score, before any correction, rises to that of each of their kinds."""
    thresholds: list[float]
    policies: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    """For a preset, each action's thresholds by label. Any other follows from `thresholds`."""
    blame_threshold: float = 0.5
    blame_weights: Sequence[float] = ()
    """For each network that blames words, in the order of `scorer.walk`; equal if not given."""
    perspective: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    """For a label, the points `ours` and `theirs` of a rising map to Perspective's scale."""
    record: dict[str, Any] = field(default_factory=dict)
    """How the model was made; scoring does not read it."""

    def __post_init__(self) -> None:
        count = len(self.labels)
        if not count or len({label.strip() for label in self.labels}) != count:
            raise ValueError("labels must be distinct names")
        if len(self.thresholds) != count or not all(0 < each <= 1 for each in self.thresholds):
            raise ValueError(f"thresholds must be {count} numbers, over 0 and at most 1")
        self._check_label_counts()
        if not 0 < self.blame_threshold < 1:
            raise ValueError("blame_threshold must be from 0 to 1")
        if self.blame_weights:
            self._check_blame_weights()
        actions = [each for preset in self.policies.values() for each in preset.values()]
        if not all(0 < threshold <= 1 for each in actions for threshold in each.values()):
            raise ValueError("a policy's thresholds must be over 0 and at most 1")
        named = {*self.at_most, *self.at_most.values(), *self.at_least, *self.perspective}
        named = named.union(*actions, *self.at_least.values())
        if unknown := named - {*self.labels}:
            raise ValueError(f"{sorted(unknown)} are not among the labels")

    def _check_label_counts(self) -> None:
        labels = self.labels[: self.scorer.label_count]
        calibrations = [self.calibration, *(each.calibration for each in self.language_scorers)]
        if {len(each.slopes) for each in calibrations} != {self.scorer.label_count}:
            raise ValueError("the scorer and the calibration must have as many labels")
        for correction in self.corrections:
            labels = correction.labels_after(labels)
        if labels != self.labels or self.scorer.label_count > len(labels):
            raise ValueError(f"the scorer and its corrections must give {len(self.labels)} labels")

    def _check_blame_weights(self) -> None:
        count = sum(isinstance(each, Network) and each.has_blame for each in self.scorer.walk())
        weights = self.blame_weights
        if len(weights) != count or not all(0 < weight < 1e6 for weight in weights):
            raise ValueError(
                f"blame_weights must be {count} numbers over 0, one for each network that blames"
            )

    def for_language(self, language: str, *, in_doubt: bool = False) -> Manifest:
        """Return the model that the `language_scorers` entry for a language makes."""
        entry = next(each for each in self.language_scorers if language in each.languages)
        shifted = np.add(entry.calibration.intercepts, entry.shifts.get(language, 0)).tolist()
        doubt = entry.steepness_in_doubt if in_doubt else 1
        steepness = [each * doubt for each in entry.calibration.steepness]
        return replace(
            self,
            languages=[language],
            text_steps=entry.text_steps,
            windows=entry.windows,
            scorer=entry.scorer,
            calibration=replace(entry.calibration, intercepts=shifted, steepness=steepness),
            blame_weights=(),
            language_scorers=(),
        )
