"""A classifier measured on labelled rows: as a whole, and group by group."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from comity.examples import Examples
from comity.metrics.curves import Array
from comity.metrics.moderation import Shares, action_shares
from comity.metrics.summary import Summary, summarise
from comity.scoring.arrays import Indices


@dataclass(frozen=True)
class Evaluation:
    summary: Summary
    policy: dict[str, Shares]
    groups: dict[str, Evaluation]

    def as_dict(self) -> dict[str, Any]:
        """Return the summary's fields, with `policy` and any `groups` beside them."""
        figures = asdict(self.summary) | {"policy": {k: asdict(v) for k, v in self.policy.items()}}
        groups = {name: group.as_dict() for name, group in self.groups.items()}
        return figures | ({"groups": groups} if groups else {})


def evaluate(
    rows: Examples,
    scores: Array,
    actions: Array,
    thresholds: Mapping[str, float],
    groups: Mapping[str, Indices],
) -> Evaluation:
    """Measure scores, whose columns follow `rows.labels`, and the actions that they led to."""
    return Evaluation(
        summarise(rows, scores, thresholds),
        action_shares(rows, actions),
        {
            name: evaluate(rows.take(part), scores[part], actions[part], thresholds, {})
            for name, part in groups.items()
        },
    )


def rows_by_group(names: Sequence[str]) -> dict[str, Indices]:
    """Return the numbers of each group's rows, in order of name."""
    groups = defaultdict(list)
    for row, name in enumerate(names):
        groups[name.strip() or "(empty)"].append(row)
    return {name: np.array(groups[name]) for name in sorted(groups)}
