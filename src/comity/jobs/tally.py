"""What a job found, in constant memory."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from comity.jobs.rows import ScoredRows
from comity.scoring.policy.rules import ACTIONS
from comity.tables.table import Table

BINS = 10
_WORST = 25
_COUNTS = ("rows", "blank", "unreadable", "skipped", "titles", "unsupported", "flagged")


@dataclass
class Tally:
    """Counts over rows. Lists follow the model's labels."""

    labels: list[str]
    rows: int = 0
    blank: int = 0
    unreadable: int = 0
    """Rows whose text is too long, or is not text. Like blank ones, they are not scored."""
    skipped: int = 0
    titles: int = 0
    """Broken rows, and rows above a header. These are left out, and are not among `rows`."""
    unsupported: int = 0
    flagged: int = 0
    actions: dict[str, int] = field(default_factory=lambda: dict.fromkeys(ACTIONS, 0))
    fired: list[int] = field(default_factory=list)
    histogram: list[list[int]] = field(default_factory=list)
    worst: list[tuple[float, str, str, str]] = field(default_factory=list)
    """The top score, its label, the row's place and its text."""

    def __post_init__(self) -> None:
        self.fired = self.fired or [0] * len(self.labels)
        self.histogram = self.histogram or [[0] * BINS for _ in self.labels]

    def count(self, rows: ScoredRows) -> None:
        found = rows.verdicts
        scores, fired = found.scores[rows.scored], found.fired[rows.scored]
        bins = np.minimum(scores * BINS, BINS - 1).astype(np.intp)
        counted = Tally(
            self.labels,
            rows=len(found),
            blank=len(found) - len(scores) - rows.unreadable,
            unreadable=rows.unreadable,
            unsupported=int((rows.scored & ~found.supported).sum()),
            flagged=int(fired.any(axis=1).sum()),
            actions={action: found.actions.count(action) for action in ACTIONS},
            fired=fired.sum(axis=0).tolist(),
            histogram=[np.bincount(column, minlength=BINS).tolist() for column in bins.T],
        )
        self.add(counted)

    def remember(self, rows: ScoredRows, table: Table, places: list[int]) -> None:
        """Keep the worst flagged rows."""
        flagged = np.flatnonzero(rows.verdicts.flagged & rows.scored)
        top = rows.verdicts.scores.max(axis=1)
        found = []
        for row in flagged[np.argsort(-top[flagged], kind="stable")[:_WORST]]:
            label = self.labels[rows.verdicts.scores[row].argmax()]
            found.append((float(top[row]), label, table.at(places[row]), rows.texts[row]))
        self.add(Tally(self.labels, worst=found))

    def add(self, other: Tally) -> None:
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.actions = {action: self.actions[action] + other.actions[action] for action in ACTIONS}
        self.fired = np.add(self.fired, other.fired).tolist()
        self.histogram = np.add(self.histogram, other.histogram).tolist()
        self.worst = heapq.nlargest(_WORST, [*self.worst, *other.worst], key=lambda row: row[0])
