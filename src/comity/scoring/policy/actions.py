"""Choosing each text's action, for a whole batch at once."""

from collections.abc import Sequence

import numpy as np

from comity.scoring.arrays import Floats, Mask
from comity.scoring.policy.rules import Policy


class ActionTable:
    """A policy's rules in order of precedence: the first that holds for a text decides."""

    def __init__(self, policy: Policy, labels: Sequence[str]) -> None:
        tables = {"block": policy.block or {}, "review": policy.review or {}}
        rules = [(action, label) for action, table in tables.items() for label in table]
        self._columns = np.array([labels.index(label) for _, label in rules], np.intp)
        self._thresholds = np.array([tables[action][label] for action, label in rules])
        outcomes = [(action, f"{action}:{label}") for action, label in rules]
        last = [("review", "unsupported"), ("review", "unscored"), ("allow", None)]
        self._actions, self._rules = np.array([*outcomes, *last], object).T

    def decide(
        self, scores: Floats, supported: Mask, scored: Mask
    ) -> tuple[list[str], list[str | None]]:
        """Return each text's action, and the rule that chose it."""
        holds = np.ones((len(scores), len(self._rules)), np.bool_)
        holds[:, :-3] = scores[:, self._columns] >= self._thresholds
        holds[:, -3], holds[:, -2] = ~supported, ~scored
        first = holds.argmax(axis=1)
        return self._actions[first].tolist(), self._rules[first].tolist()
