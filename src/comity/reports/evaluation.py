"""What a report shows of one model on labelled rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from comity.examples import Examples
from comity.metrics.curves import POSITIVE, Curve
from comity.reports import plots
from comity.scoring.arrays import Floats

_EXCERPT = 400


@dataclass(frozen=True)
class Mistakes:
    """A label's worst mistakes, each as its score and text."""

    label: str
    misses: list[tuple[float, str]]
    false_alarms: list[tuple[float, str]]


def worst_mistakes(
    rows: Examples, scores: Floats, thresholds: Mapping[str, float], count: int
) -> list[Mistakes]:
    def quoted(wrong: Floats, score: Floats, sign: int) -> list[tuple[float, str]]:
        found = np.flatnonzero(wrong)
        worst = found[np.argsort(sign * score[found], kind="stable")[:count]]
        return [(float(score[row]), rows.texts[row][:_EXCERPT]) for row in worst]

    return [
        Mistakes(
            label,
            quoted((truth >= POSITIVE) & (score < thresholds[label]), score, 1),
            quoted((truth < POSITIVE) & (score >= thresholds[label]), score, -1),
        )
        for label, truth, score in zip(rows.labels, rows.targets.T, scores.T, strict=True)
    ]


def curve_plots(curves: Mapping[str, Curve]) -> Markup:
    """Return the ROC and precision-recall plots of named curves."""
    defined = {name: curve for name, curve in curves.items() if curve.defined}
    roc = {name: (curve.fallout, curve.recall) for name, curve in defined.items()}
    recall = {name: (curve.recall[1:], curve.precision[1:]) for name, curve in defined.items()}
    return plots.lines("ROC", roc, "False positive rate", "Recall") + plots.lines(
        "Precision and recall", recall, "Recall", "Precision"
    )
