"""The scorer that reads a doubtful window again by sentence, so polite ones cannot hide abuse."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from comity.scoring.arrays import Floats, Indices
from comity.scoring.scorers.base import Scorer
from comity.scoring.text.windows import Windows, split_clauses, split_sentences


@dataclass(frozen=True, eq=False)
class BySentence(Scorer):
    """Raises a doubtful window's logits to those of an excerpt that is abusive alone.

    The excerpts are each sentence and, with `trim_below`, the window less the harmless sentences
    at its start and end. The latter is about the same text however much padding surrounds it.
    """

    type = "by-sentence"
    scorer: Scorer
    penalty: float
    """How far below a single sentence's logit the window may stay, for having more context."""
    trim_below: float | None = None
    """A sentence is harmless if its highest estimated logit is below this."""
    doubtful: Sequence[float] = (-3.5, 3.0)
    """A window is read again if its highest logit is between these two."""
    abusive_from: float = 0.0
    """The logit from which an excerpt counts."""
    fade: float = 1.0
    """The rise fades in over this many logits at the three limits above, so no score jumps."""
    clauses_from: int | None = None
    """A sentence of this many characters is cut into clauses, which then count as sentences."""
    sentence_windows: Windows = Windows(160)  # noqa: RUF009 (it is frozen)
    """How a sentence that is still too long is cut."""

    def __post_init__(self) -> None:
        low, high = self.doubtful
        if not (0 <= self.penalty <= 9 and self.fade > 0 and (self.clauses_from or 1) > 0):
            raise ValueError("penalty must be from 0 to 9, and fade and clauses_from over 0")
        if not max(low, self.abusive_from, self.trim_below or low) < high:
            raise ValueError("the upper limit of doubtful must be above the other limits")

    @property
    def children(self) -> Sequence[Scorer]:
        return (self.scorer,)

    def logits(self, windows: Sequence[str]) -> Floats:
        logits = self.scorer.logits(windows)
        highest = logits.max(axis=1)
        doubt = np.minimum(highest - self.doubtful[0], self.doubtful[1] - highest) / self.fade
        doubtful = np.flatnonzero(doubt > 0)
        by_window = [self._sentences(windows[row]) for row in doubtful.tolist()]
        if not any(by_window):
            return logits
        sentences = [sentence for some in by_window for sentence in some]
        rows = np.repeat(doubtful, list(map(len, by_window)))
        estimates = self.scorer.estimate(sentences)
        kinds = [(rows, sentences, estimates, self.penalty)]
        if self.trim_below is not None:
            suspect = estimates.max(axis=1) >= self.trim_below
            rows, trimmed = _trimmed(windows, rows[suspect], list(compress(sentences, suspect)))
            kinds.append((rows, trimmed, self.scorer.estimate(trimmed), 0.0))

        raised = logits.copy()
        for rows, excerpts, estimates, penalty in kinds:
            needed = np.maximum(logits[rows] + penalty, self.abusive_from)
            promising = (estimates > needed).any(axis=1)
            alone = self.scorer.refine(list(compress(excerpts, promising)), estimates[promising])
            chosen = rows[promising]
            abusive = ((alone - self.abusive_from) / self.fade).clip(0, 1)
            rise = (alone - penalty - logits[chosen]) * abusive * doubt[chosen, None].clip(max=1)
            np.maximum.at(raised, chosen, logits[chosen] + rise)
        return raised

    def _sentences(self, window: str) -> list[str]:
        """Return a window's distinct sentences; none if it is only one."""
        found = split_sentences(window)
        if (least := self.clauses_from) and max(map(len, found)) >= least:
            clauses = (split_clauses(each) if len(each) >= least else [each] for each in found)
            found = [clause for some in clauses for clause in some]
        if max(map(len, found)) > self.sentence_windows.size:
            found = self.sentence_windows.split_all(found)[0]
        return list(dict.fromkeys(found)) if len(found) > 1 else []


def _trimmed(
    windows: Sequence[str], rows: Indices, suspects: list[str]
) -> tuple[Indices, list[str]]:
    """Cut windows to the span of their suspect sentences; return those that shrink, by row."""
    bounds: dict[int, tuple[int, int]] = {}
    for row, sentence in zip(rows.tolist(), suspects, strict=True):
        start, end = windows[row].find(sentence), windows[row].rfind(sentence) + len(sentence)
        first, last = bounds.get(row, (start, end))
        bounds[row] = min(first, start), max(last, end)
    spans = ((row, windows[row][start:end]) for row, (start, end) in bounds.items())
    shorter = {row: text for row, text in spans if 0 < len(text) < len(windows[row])}
    return np.array(list(shorter), np.intp), list(shorter.values())
