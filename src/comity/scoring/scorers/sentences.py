"""The scorer that reads a doubtful window again by sentence, so polite ones cannot hide abuse."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comity.scoring.arrays import Floats
from comity.scoring.scorers.base import Scorer
from comity.scoring.text.windows import Windows, split_sentences


@dataclass(frozen=True, eq=False)
class BySentence(Scorer):
    """Raises a doubtful window's logits towards those of any sentence that is abusive alone."""

    type = "by-sentence"
    scorer: Scorer
    penalty: float
    """How far below such a sentence the window may stay."""
    doubtful: Sequence[float] = (-3.5, 3.0)
    """A window is read again if its highest logit is between these two."""
    abusive_from: float = 0.0
    """The logit from which a sentence counts."""
    fade: float = 1.0
    """The rise fades in over this many logits at each of those limits, so that no score jumps."""
    sentence_windows: Windows = Windows(160)  # noqa: RUF009 (it is frozen)
    """How a long sentence is cut."""

    def __post_init__(self) -> None:
        low, high = self.doubtful
        if not (0 <= self.penalty <= 9 and self.fade > 0 and low < high > self.abusive_from):
            raise ValueError("penalty must be from 0 to 9, fade over 0, and the limits in order")

    @property
    def children(self) -> Sequence[Scorer]:
        return (self.scorer,)

    def logits(self, windows: Sequence[str]) -> Floats:
        logits = self.scorer.logits(windows)
        highest = logits.max(axis=1)
        doubt = np.minimum(highest - self.doubtful[0], self.doubtful[1] - highest) / self.fade
        doubtful = np.flatnonzero(doubt > 0)
        parts = [self._sentences(windows[row]) for row in doubtful.tolist()]
        sentences = [sentence for part in parts for sentence in part]
        if not sentences:
            return logits
        rows = np.repeat(doubtful, list(map(len, parts)))

        estimates = self.scorer.estimate(sentences)
        needed = np.maximum(logits[rows] + self.penalty, self.abusive_from)
        promising = np.flatnonzero((estimates > needed).any(axis=1))
        alone = self.scorer.refine([sentences[n] for n in promising], estimates[promising])

        rows = rows[promising]
        abusive = ((alone - self.abusive_from) / self.fade).clip(0, 1)
        rise = (alone - self.penalty - logits[rows]) * abusive * doubt[rows, None].clip(max=1)
        np.maximum.at(logits, rows, logits[rows] + rise)
        return logits

    def _sentences(self, window: str) -> list[str]:
        """Return a window's distinct sentences; none if it is only one."""
        found = split_sentences(window)
        if max(map(len, found)) > self.sentence_windows.size:
            found = [part for sentence in found for part in self.sentence_windows.split(sentence)]
        return list(dict.fromkeys(found)) if len(found) > 1 else []
