"""The report on models and labelled rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from comity.examples import Examples
from comity.metrics.curves import POSITIVE, Curve, curves
from comity.metrics.summary import summarise
from comity.reports import plots
from comity.reports.by_threshold import by_threshold
from comity.reports.excerpts import Quote, quote
from comity.reports.render import write_report
from comity.scoring.arrays import Floats, Indices, Mask
from comity.scoring.classifier import Classifier
from comity.tables.locations import Location

_MISTAKES = 10  # Of each kind, for each label.


@dataclass(frozen=True)
class Mistakes:
    """A label's worst mistakes."""

    label: str
    misses: list[Quote]
    false_alarms: list[Quote]


def write_evaluation_report(
    destination: Location,
    inputs: Sequence[str],
    rows: Examples,
    models: Sequence[tuple[Classifier, Floats]],
    groups: Mapping[str, Indices] | None = None,
) -> None:
    """Report on each model, given with its scores for `rows.labels`, and on each group of rows."""
    write_report(
        destination,
        "evaluation.html",
        inputs=inputs,
        rows=rows,
        is_weighted=bool((rows.weights != 1).any()),
        sections=[_section(rows, model, scores, groups or {}) for model, scores in models],
    )


def _section(
    rows: Examples, model: Classifier, scores: Floats, groups: Mapping[str, Indices]
) -> dict[str, Any]:
    each = dict(zip(rows.labels, curves(rows.targets, scores, rows.weights), strict=True))
    tables = {"flag": model.thresholds, "review": model.policy.review, "block": model.policy.block}

    def in_use(label: str) -> dict[str, float]:
        return {use: table[label] for use, table in tables.items() if table and label in table}

    return {
        "model": model,
        "summary": summarise(rows, scores, model.thresholds),
        "groups": {
            name: summarise(rows.take(part), scores[part], model.thresholds)
            for name, part in groups.items()
        },
        "by_threshold": {
            label: by_threshold(curve, in_use(label)) if curve.defined else None
            for label, curve in each.items()
        },
        "curves": curve_plots(each),
        "mistakes": worst_mistakes(rows, scores, model.thresholds, _MISTAKES, model),
    }


def worst_mistakes(
    rows: Examples,
    scores: Floats,
    thresholds: Mapping[str, float],
    count: int,
    model: Classifier | None = None,
) -> list[Mistakes]:
    """Return each label's worst mistakes; with a model, the words to blame are marked."""
    places = rows.places

    def quoted(wrong: Mask, score: Floats, sign: int) -> list[Quote]:
        found = np.flatnonzero(wrong)
        return [
            quote(rows.texts[row], float(score[row]), places[row] if places else None, model)
            for row in found[np.argsort(sign * score[found], kind="stable")[:count]]
        ]

    fired = scores >= np.array([thresholds[label] for label in rows.labels])
    columns = zip(rows.labels, rows.targets.T, scores.T, fired.T, strict=True)
    return [
        Mistakes(
            label,
            quoted((truth >= POSITIVE) & ~flagged, score, 1),
            quoted((truth < POSITIVE) & flagged, score, -1),
        )
        for label, truth, score, flagged in columns
    ]


def curve_plots(curves: Mapping[str, Curve]) -> Markup:
    """Return the ROC and precision-recall plots of named curves."""
    defined = {name: curve for name, curve in curves.items() if curve.defined}
    roc = {name: (curve.fallout, curve.recall) for name, curve in defined.items()}
    recall = {name: (curve.recall[1:], curve.precision[1:]) for name, curve in defined.items()}
    return plots.lines("ROC", roc, "False positive rate", "Recall") + plots.lines(
        "Precision and recall", recall, "Recall", "Precision"
    )
