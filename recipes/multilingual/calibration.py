"""Making a score mean the same in each language.

Each source chose its own mix of abuse, so a fit to a source as it stands would learn that mix.
Here every source is weighted to one mix. English scores are fitted to another mix and other
raters, so the two scales are then made to meet at each label's threshold.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from comity.metrics.calibration import fit_sigmoid
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Network
from comity.scoring.storage.manifest import Calibration, Manifest
from comity.scoring.text.any_script import tidy
from recipes.multilingual.rows import english_rows, foreign_rows
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe

LOGITS = [f"{label}_logit" for label in LABELS]
_LEAST_ROWS = 8


def validation_rows(recipe: Recipe, network: Network) -> pd.DataFrame:
    """Return held-out rows with the network's logits. Rare labels are known only in English."""

    def make() -> pd.DataFrame:
        settings = recipe.settings["multilingual"]["calibration"]
        parts = [foreign_rows(recipe).query("split == 'validation'").assign(chance=1.0)]
        english = english_rows(recipe).query("split == 'validation'")
        for source, count in settings["english_rows"].items():
            some = english[english.source == source]
            odds = 0.1 + some[LABELS].sum(axis=1) + 5 * some.threat.fillna(0)
            parts.append(draw(some.assign(text=some.text.map(tidy)), odds, count, recipe.seed))
        rows = pd.concat(parts, ignore_index=True)
        rows[LOGITS] = network.logits(rows.text.tolist())
        return rows[["source", "language", "pair", "text", "english", "chance", *LABELS, *LOGITS]]

    return recipe.table("multilingual_validation", make)


def calibration(recipe: Recipe, rows: pd.DataFrame, thresholds: list[float]) -> Calibration:
    """Fit each label on the sources whose raters gave it, and line it up with its threshold."""
    flag_from, fits = recipe.settings["multilingual"]["calibration"]["flag_from"], []
    for label, column, threshold in zip(LABELS, LOGITS, thresholds, strict=True):
        rated = _in_one_mix(recipe, rows[~rows.pair], label)
        slope, intercept = fit_sigmoid(*rated[[label, column, "weight"]].to_numpy(float).T)
        fits.append((slope, intercept + float(logit(threshold) - logit(flag_from[label]))))
    return Calibration(*zip(*fits, strict=True))


def bent(straight: Calibration, rows: pd.DataFrame, english: Manifest) -> Calibration:
    """Bend each label at its threshold, so that the median translation scores as its English does.

    The network is less sure than the English ones that a harmless sentence is harmless.
    """
    pairs, bends = rows[rows.pair], logit(english.thresholds)
    originals = Pipeline(english).probabilities(pairs.english.tolist())
    translations = straight.probabilities(pairs[LOGITS].to_numpy(np.float32))
    wanted, found = (
        (bends - logit(np.median(scores, axis=0))).clip(1, 20)
        for scores in (originals, translations)
    )
    return replace(straight, bends=bends.tolist(), steepness=(wanted / found).clip(1).tolist())


def shifts(recipe: Recipe, rows: pd.DataFrame) -> dict[str, float]:
    """Return how far each language's logits must move to match the others'.

    The translated pairs draw one line in all languages, and the rated rows each source's own. A
    shift is pulled towards 0, so that neither a few rows nor one source's line can set it.
    """
    rows = rows[rows.language != "en"]
    rows = pd.concat([_in_one_mix(recipe, rows[~rows.pair], "toxic"), rows[rows.pair]])
    languages, weights = pd.get_dummies(rows.language), rows.weight.fillna(1)
    # Scaled up, the logit and the kind of row escape the pull.
    features = np.column_stack([100 * rows.toxic_logit, 100 * rows.pair, languages])
    pull = recipe.settings["multilingual"]["calibration"]["pull"]
    regression = LogisticRegression(alpha=pull, solver="newton-cholesky").fit(
        np.tile(features, (2, 1)),
        np.repeat([1, 0], len(rows)),
        np.concatenate([weights * rows.toxic, weights * (1 - rows.toxic)]),
    )
    return dict(zip(languages, regression.coef_[0, 2:].round(2).tolist(), strict=True))


def _in_one_mix(recipe: Recipe, rows: pd.DataFrame, label: str) -> pd.DataFrame:
    """Return the rows of sources with both answers, weighted so that each has the same share."""
    settings, parts = recipe.settings["multilingual"]["calibration"], []
    for _, some in rows.dropna(subset=label).groupby(["source", "language"]):
        fired = some[label] >= 0.5
        if min(fired.sum(), (~fired).sum()) >= _LEAST_ROWS:
            share = np.where(fired, settings["mix"][label], 1 - settings["mix"][label])
            weight = share / some.chance / (1 / some.chance).groupby(fired).transform("sum")
            weight *= min(len(some), settings["most_rows"])
            parts.append(some.assign(weight=weight, **{label: fired.astype(float)}))
    return pd.concat(parts)
