"""The model card of a model that a user trains or adapts."""

import math
from collections.abc import Mapping, Sequence

from comity.metrics.summary import Summary
from comity.scoring.storage.manifest import Manifest

Table = Sequence[Sequence[object]]
"""Rows of cells, the first of them the headings."""

_FIGURES = {"auc": "ROC AUC", "precision": "Precision", "recall": "Recall", "f1": "F1"}


def model_card(manifest: Manifest, figures: Mapping[str, Table]) -> str:
    """Return a card with the model's record, and tables under captions. It quotes no comment."""
    record = [
        [name, value]
        for name, value in manifest.record.items()
        if value is not None and not isinstance(value, dict)
    ]
    parts = [
        "# A Comity model",
        'Load this folder with `comity.Classifier("FOLDER")`, or pass it as `--model FOLDER`.',
        "## How it was made",
        _markdown([["Setting", "Value"], *record]),
        "## Figures",
        *(f"{caption}\n\n{_markdown(table)}" for caption, table in figures.items()),
    ]
    return "\n\n".join(parts) + "\n"


def summary_table(summary: Summary) -> Table:
    keys = ("threshold", *_FIGURES)
    rows = [[label, *(each[key] for key in keys)] for label, each in summary.labels.items()]
    return [["Label", "Threshold", *_FIGURES.values()], *rows]


def _markdown(table: Table) -> str:
    headings, *rows = (f"| {' | '.join(map(_cell, row))} |" for row in table)
    return "\n".join([headings, "|---" * len(table[0]) + "|", *rows])


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.4g}"
    return "".join(f"\\{c}" if c in "|<>[]\\" else c for c in " ".join(str(value).split()))
