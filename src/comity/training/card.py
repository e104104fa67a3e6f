"""The model card of a model that a user trains."""

import math

from comity.metrics.summary import Summary
from comity.scoring.storage.manifest import Manifest

_FIGURES = {"auc": "ROC AUC", "precision": "Precision", "recall": "Recall", "f1": "F1"}


def model_card(manifest: Manifest, summary: Summary, measured_on: str) -> str:
    """Return a card that gives the model's record and its figures, and quotes no training text."""
    lines = [
        "# A Comity model",
        "",
        'Load this folder with `comity.Classifier("FOLDER")`, or pass it as `--model FOLDER`.',
        "",
        "## How it was made",
        "",
        "| Setting | Value |",
        "|---|---|",
        *(
            f"| {name} | {_cell(value)} |"
            for name, value in manifest.record.items()
            if value is not None and not isinstance(value, dict)
        ),
        "",
        "## Figures",
        "",
        f"Measured on {summary.rows:,} {measured_on}.",
        "",
        f"| Label | Threshold | {' | '.join(_FIGURES.values())} |",
        "|---" * (len(_FIGURES) + 2) + "|",
    ]
    for label, figures in summary.labels.items():
        cells = [_cell(figures[name]) for name in ("threshold", *_FIGURES)]
        lines.append(f"| {_cell(label)} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.4g}"
    return "".join(f"\\{c}" if c in "|<>[]\\" else c for c in " ".join(str(value).split()))
