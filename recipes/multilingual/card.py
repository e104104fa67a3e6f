"""The model card's part on other languages."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from comity.scoring.pipeline import Pipeline
from comity.scoring.storage.manifest import Manifest
from recipes.multilingual.calibration import LOGITS, validation_rows
from recipes.multilingual.packing import packed
from recipes.settings import Recipe

_LEAST_ROWS = 5


def languages_section(recipe: Recipe, manifest: Manifest) -> str:
    """Return each language's figures on the held-out rows, and the sources, as Markdown."""
    held, lines = validation_rows(recipe, packed(recipe)), []
    for language in manifest.language_scorers[0].languages:
        rows = held[held.language == language]
        scores = Pipeline(manifest.for_language(language)).calibrate(rows[LOGITS].to_numpy())
        rows = rows.assign(flagged=(scores >= manifest.thresholds).any(axis=1))
        rated = rows[~rows.pair]
        cells = [
            language,
            f"{len(rated):,}",
            _figure([_auc(some) for _, some in rated.groupby("source")], ".2f"),
            _figure(rated.flagged[rated.toxic >= 0.5].tolist(), ".0%"),
            _figure(rated.flagged[rated.toxic == 0].tolist(), ".0%"),
            _figure([_auc(rows[rows.pair])], ".2f"),
            _figure(rows.flagged[rows.pair & (rows.toxic < 0.1)].tolist(), ".0%"),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    template = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    return template.format(figures="\n".join(lines))


def _auc(rows: pd.DataFrame) -> float:
    """Return the AUC of `toxic`, or of `identity_hate` for a source that gives only that."""
    label = "toxic" if rows.toxic.notna().all() else "identity_hate"
    truth = rows[label] >= 0.5
    if min(truth.sum(), (~truth).sum()) < _LEAST_ROWS:
        return np.nan
    return float(roc_auc_score(truth, rows[f"{label}_logit"]))


def _figure(values: list[float], shape: str) -> str:
    mean = pd.Series(values, dtype=float).mean()
    return "" if np.isnan(mean) else format(mean, shape)
