"""From the verdicts on a chunk's texts to the columns that its rows get."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from comity.scoring.arrays import Mask
from comity.scoring.policy.rules import ACTIONS
from comity.scoring.results import Verdicts
from comity.tables.texts import RowTexts

_DECIMALS = 7


def added_columns(labels: Sequence[str]) -> dict[str, type]:
    """Return the names and types of our columns, in the order of `ScoredRows.columns`."""
    scores: dict[str, type] = {f"{label}_score": float for label in labels}
    return scores | {"flagged": bool, "supported": bool, "language": str, "action": str}


@dataclass(frozen=True)
class ScoredRows:
    """A chunk's rows, each with one verdict."""

    verdicts: Verdicts
    texts: list[str]
    """Each row's text, or the worst of them."""
    scored: Mask
    """False for a row with no text that could be scored. Its action is "review"."""
    unreadable: int
    """How many of those had something in place of text, as against nothing."""

    def columns(self) -> list[list[Any]]:
        found = self.verdicts
        columns: list[list[Any]] = found.scores.astype(np.float64).round(_DECIMALS).T.tolist()
        columns += [found.flagged.tolist(), found.supported.tolist(), list(found.languages)]
        for row in np.flatnonzero(~self.scored).tolist():
            for column in columns:
                column[row] = None
        return [*columns, found.actions]


def scored_rows(found: RowTexts, verdicts: Verdicts) -> ScoredRows:
    texts = found.texts
    if found.starts is not None:
        verdicts, worst = _worst_of_each(verdicts, np.array(found.starts))
        texts = [texts[n] for n in worst]
    scored = np.fromiter(map(bool, map(str.strip, texts)), np.bool_, len(texts))
    for row in np.flatnonzero(~scored).tolist():
        verdicts.actions[row] = "review"
    return ScoredRows(verdicts, texts, scored, found.unreadable)


def _worst_of_each(verdicts: Verdicts, starts: Any) -> tuple[Verdicts, list[int]]:
    """Return one verdict for the texts from each start to the next, and the worst one's index."""
    rows = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(verdicts)))
    severity = np.array(list(map(ACTIONS.index, verdicts.actions)))
    # By row, then the sternest action first, then the highest score.
    worst = np.lexsort((-verdicts.scores.max(axis=1), -severity, rows))[starts].tolist()
    merged = Verdicts(
        verdicts.labels,
        np.maximum.reduceat(verdicts.scores, starts),
        np.logical_or.reduceat(verdicts.fired, starts),
        np.logical_and.reduceat(verdicts.supported, starts),
        [verdicts.languages[n] for n in worst],
        [verdicts.actions[n] for n in worst],
        [verdicts.rules[n] for n in worst],
    )
    return merged, worst
