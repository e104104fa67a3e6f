"""Choosing each text's action, for a whole batch at once."""

from collections.abc import Mapping, Sequence

import numpy as np

from comity.scoring.arrays import Floats, Mask
from comity.scoring.policy.rules import Policy
from comity.scoring.policy.screening import Findings

_LAST_RULES = [("review", "unsupported"), ("review", "unscored"), ("allow", None)]


class ActionTable:
    """A policy's rules in order of precedence: the first that holds for a text decides."""

    def __init__(self, policy: Policy, labels: Sequence[str]) -> None:
        tables = {"block": policy.block or {}, "review": policy.review or {}}
        rules = [(action, label) for action, table in tables.items() for label in table]
        self._columns = np.array([labels.index(label) for _, label in rules], np.intp)
        self._thresholds = np.array([tables[action][label] for action, label in rules])
        outcomes = [(action, f"{action}:{label}") for action, label in rules]
        self._actions, self._rules = np.array(outcomes + _LAST_RULES, object).T
        self.held_from = np.full(len(labels), np.inf)
        """For each label, the lowest score that leads to an action."""
        np.minimum.at(self.held_from, self._columns, self._thresholds)

    def decide(
        self, scores: Floats, supported: Mask, findings: Mapping[int, Findings]
    ) -> tuple[list[str], list[str | None]]:
        """Return each text's action, and the rule that chose it."""
        # Only a text in which the model found nothing to read scores exactly 0.
        unscored = np.asarray(~scores.any(axis=1))
        unscored[list(findings)] = False  # There the policy itself may have left nothing.
        over = scores[:, self._columns] >= self._thresholds
        first = np.column_stack([over, ~supported, unscored, np.ones_like(unscored)]).argmax(axis=1)
        actions, rules = self._actions[first].tolist(), self._rules[first].tolist()
        for row, found in findings.items():
            if found.denied:
                actions[row], rules[row] = "block", f"deny:{found.denied[0].term}"
            elif actions[row] == "allow":
                rules[row] = f"allow:{found.allowed[0].term}" if found.allowed else "quotes:ignore"
        return actions, rules
