"""The logits that the students aim at: the teachers' mean, moved towards the given labels."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from comity.metrics.calibration import fit_sigmoid
from recipes.corpus import with_mild_rows_harmless
from recipes.pool import pool
from recipes.settings import LABELS, Recipe
from recipes.teachers.linear import linear_logits
from recipes.teachers.previous import previous_logits

_TEACHERS = {"linear": linear_logits, "previous": previous_logits}
_MOST_IF_HARMLESS, _MOST_IF_OTHER_ABUSE = -4.5, -2.0


def targets(recipe: Recipe) -> pd.DataFrame:
    """Return a logit a label for each row of the pool."""
    return recipe.table("targets", lambda: _targets(recipe))


def opinion(recipe: Recipe, teacher: str) -> pd.DataFrame:
    """Return a teacher's logits for the pool, with NaN in the rows that it did not read."""
    return recipe.table(
        f"{teacher}_logits", lambda: pd.DataFrame(_TEACHERS[teacher](recipe), columns=LABELS)
    )


def _calibrated(rows: pd.DataFrame, logits: pd.DataFrame) -> pd.DataFrame:
    """Put a teacher's logits on the scale of Wikipedia's raters."""
    held = rows.split == "validation"
    logits = logits.copy()
    for label in LABELS:
        truth, column = rows[label][held].to_numpy(), logits[label][held].to_numpy()
        slope, intercept = fit_sigmoid(truth, column, np.ones_like(truth))
        logits[label] = slope * logits[label] + intercept
    return logits


def _targets(recipe: Recipe) -> pd.DataFrame:
    rows, settings = pool(recipe), recipe.settings["targets"]
    previous, linear = (_calibrated(rows, opinion(recipe, name)) for name in ("previous", "linear"))
    logits = previous + settings["linear"] * (linear - previous).fillna(0)
    given = with_mild_rows_harmless(recipe, rows)[LABELS].where(rows.split == "train", axis=0)
    error = (given - expit(logits)).fillna(0)
    # The teachers know Jigsaw well, so its labels only nudge them. Elsewhere the labels lead.
    nudged = logits + settings["jigsaw_nudge"] * error
    led = logit((expit(logits) + settings["given_share"] * error).clip(1e-6, 1 - 1e-6))
    logits = _within_certain_labels(
        recipe, rows, nudged.where(rows.source == "jigsaw", led, axis=0)
    )
    subtypes = logits[["threat", "insult", "identity_hate"]].max(axis=1)
    return logits.assign(toxic=np.maximum(logits.toxic, subtypes)).astype(np.float32)


def _within_certain_labels(
    recipe: Recipe, rows: pd.DataFrame, logits: pd.DataFrame
) -> pd.DataFrame:
    """Overrule the teachers on rows that are harmless by origin, or written to have a label."""
    certain = rows.source.isin([*recipe.settings["corpus"]["harmless_sources"], "written"])
    given = rows[LABELS].where(certain, axis=0)
    stated = logit(given.clip(1e-4, 0.98))
    ceiling = np.where(given.max(axis=1) < 0.5, _MOST_IF_HARMLESS, _MOST_IF_OTHER_ABUSE)
    lower, upper = stated.where(given >= 0.2), stated.clip(lower=ceiling, axis=0).where(given < 0.5)
    return logits.clip(lower=lower.fillna(-np.inf), upper=upper.fillna(np.inf))
