"""What a review has found so far: figures by threshold, and a policy to offer."""

from dataclasses import dataclass, replace

import numpy as np

from comity.metrics.curves import POSITIVE
from comity.reports.by_threshold import ROUND_THRESHOLDS
from comity.review.estimates import Estimate, estimates, suggested
from comity.review.session import Review
from comity.scoring.policy.rules import Policy

_COMMON_KINDS = {"toxic": ("severe_toxic", "obscene", "insult")}
"""Labels that a broader one covers. Their old thresholds would hold much that its new one allows,
and its figures would not describe the policy. Threats and hate are too rare for that, and grave."""


@dataclass(frozen=True)
class Finding:
    """What the answers say of one label."""

    label: str
    positives: int
    negatives: int
    is_scored: bool
    """Whether the model has this label. If not, there are no estimates."""
    is_suggested: bool
    """Whether the answers were enough to choose the policy's thresholds for this label."""
    estimates: list[Estimate]
    reached: list[float]
    """For each estimate, the share of the input's rows at or over its threshold."""


@dataclass(frozen=True)
class Outcome:
    findings: list[Finding]
    policy: Policy


def outcome(review: Review, policy: Policy) -> Outcome:
    """Return the findings, and the given policy with the thresholds that they suggest."""
    rows, scores = review.labelled()
    tables = {"review": dict(policy.review or {}), "block": dict(policy.block or {})}
    findings = []
    for column, label in enumerate(review.labels):
        truth, every_score = rows.targets[:, column], review.scores[:, column].astype(np.float64)
        is_scored = not np.isnan(every_score).any()
        in_use = (table[label] for table in tables.values() if label in table)
        thresholds = sorted({*ROUND_THRESHOLDS, *in_use}) if is_scored else []
        found = estimates(truth, scores[:, column], rows.weights, thresholds)
        suggestion = suggested(truth, found) if is_scored else None
        if suggestion:
            for action, table in tables.items():
                if action in suggestion:
                    table[label] = suggestion[action]
                else:
                    table.pop(label, None)
            for kind in {*_COMMON_KINDS.get(label, ())} - {*review.labels}:
                tables["review"].pop(kind, None)
        copies = review.comments.copies
        reached = [float(np.average(every_score >= t, weights=copies)) for t in thresholds]
        counts = int((truth >= POSITIVE).sum()), int((truth < POSITIVE).sum())
        findings.append(Finding(label, *counts, is_scored, bool(suggestion), found, reached))
    return Outcome(findings, replace(policy, review=tables["review"], block=tables["block"]))
