"""Fitting the thresholds of the preset policies on validation rows, for a model's manifest.

Every community counts equally, however many rows it has. `benchmarks/policies.py` reports the
same shares on the test rows.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recipes.settings import LABELS

Array = NDArray[Any]
Thresholds = dict[str, float]

DEFAULT_AIM = 0.72, 0.15
"""The least share of abuse to hold, and the most of the harmless comments."""
SWEARING_AIM = 0.80, 0.12
"""The same for swearing at someone, and other swearing."""

# For each label: the share of harmless comments that it may block, and its lowest threshold. The
# shares add up to 0.7%, to leave room under 1%. The first label that is met names the rule.
_BLOCKING = {
    "threat": (0.001, 0.6),
    "identity_hate": (0.001, 0.7),
    "insult": (0.001, 0.8),
    "toxic": (0.004, 0.85),
}
_SWEARING_BLOCKED = 0.08  # Of swearing that is aimed at nobody, which is common in some places.
_STRICTER = 3  # `strict` has a third of the default's odds, and may block three times as much.
_HELD_BUDGET = 0.135  # Of harmless comments; the rest of the aim is room for chance.
_CANDIDATES = np.arange(10, 91) / 100
_FEWEST_ROWS = 10
_SWEARING = re.compile(
    r"\b(?:\w*(?:fuck|shit)\w*|(?:god)?damn\w*|(?:ass|arse)(?:holes?)?|bitch\w*|cunts?|piss\w*"
    r"|bastards?|crap\w*|dick(?:head)?s?|bollocks)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Kinds:
    """A weight a row for each kind of comment: the mean over communities is `weights @ values`."""

    abuse: Array
    harmless: Array
    harmless_beside_abuse: Array
    """Harmless comments of the sources that also have abuse, which are the harder ones."""
    swearing_at_someone: Array
    other_swearing: Array
    """Swearing that raters gave no label but `obscene`."""
    swearing_with_no_insult: Array
    """That, and the swearing that they called toxic but no insult, threat or hate."""


def kinds_of(rows: pd.DataFrame) -> Kinds:
    """Sort rows with the columns `source`, `text` and `LABELS`, which are NaN where unknown."""
    yes, no = rows[LABELS] >= 0.5, rows[LABELS] < 0.5
    abuse, swears = yes.any(axis=1), rows.text.map(lambda text: bool(_SWEARING.search(text)))
    harmless = no.toxic & ~abuse
    mixed = rows.source.isin(rows.source[abuse])
    # Much of what raters call toxic but no insult is "fuck off", so it is not fitted as friendly.
    friendly = (no.toxic | no.insult) & ~yes.drop(columns="obscene").any(axis=1)
    no_insult = friendly | (no.insult & ~yes.threat & ~yes.identity_hate)
    swearing = (swears & kind for kind in (yes.insult, friendly, no_insult))
    kinds = abuse, harmless, harmless & mixed, *swearing
    return Kinds(*(_equal_by_source(kind.to_numpy(), rows.source.to_numpy(str)) for kind in kinds))


def fit_presets(
    rows: pd.DataFrame, scores: Array, flag_thresholds: Sequence[float]
) -> dict[str, dict[str, Thresholds]]:
    """Return a manifest's `policies`, from validation rows and their calibrated scores.

    `flag_thresholds` are the model's own: the default holds at least whatever they flag.
    """
    kinds, score = kinds_of(rows), dict(zip(LABELS, scores.T, strict=True))
    own = dict(zip(LABELS, flag_thresholds, strict=True))
    worst = np.maximum(scores.max(axis=1), (scores >= np.array(flag_thresholds)).any(axis=1))
    # Abuse is harder to find in a new community than in these, so the whole budget is spent.
    affordable = _CANDIDATES[(worst >= _CANDIDATES[:, None]) @ kinds.harmless <= _HELD_BUDGET]
    balanced = _nearest_aim(worst, kinds.abuse, kinds.harmless, DEFAULT_AIM)
    shared = float(affordable.min(initial=balanced))
    review = {label: min(shared, float(own[label])) for label in dict.fromkeys([*_BLOCKING, *own])}
    block = _blocking(score, kinds, 1, lower_by=0)
    # Swearing raises `toxic` and `obscene` whoever it is aimed at, so only the others can count.
    aimed = {label: review[label] for label in ("threat", "identity_hate")}
    held = np.any([score[label] >= threshold for label, threshold in aimed.items()], axis=0)
    aimed["insult"] = _nearest_aim(
        np.maximum(score["insult"], held),
        kinds.swearing_at_someone,
        kinds.other_swearing,
        SWEARING_AIM,
    )
    return {
        "default": {"review": review, "block": block},
        "strict": {
            "review": {
                label: round(value / (value + _STRICTER * (1 - value)), 3)
                for label, value in review.items()
            },
            "block": _blocking(score, kinds, _STRICTER, lower_by=0.1),
        },
        "allow-swearing": {
            "review": aimed,
            "block": {label: max(block[label], aimed[label]) for label in aimed},
        },
    }


def _equal_by_source(chosen: Array, sources: Array) -> Array:
    weights = np.zeros(len(chosen))
    for source in np.unique(sources[chosen]):
        rows = chosen & (sources == source)
        weights[rows] = (rows.sum() >= _FEWEST_ROWS) / rows.sum()
    return np.asarray(weights / (weights.sum() or 1))


def _nearest_aim(scores: Array, wanted: Array, unwanted: Array, aim: tuple[float, float]) -> float:
    """Return the threshold that beats both aims by the most, in log-odds, or misses them least."""
    if not (wanted.any() and unwanted.any()):
        raise ValueError(f"the presets need {_FEWEST_ROWS} rows of each kind from some source")
    held = scores >= _CANDIDATES[:, None]
    margins = _logit(held @ wanted) - _logit(aim[0]), _logit(aim[1]) - _logit(held @ unwanted)
    return float(_CANDIDATES[np.minimum(*margins).argmax()])


def _blocking(score: dict[str, Array], kinds: Kinds, times: int, lower_by: float) -> Thresholds:
    """Return each label's lowest threshold that blocks no more than `times` its shares."""
    thresholds = {}
    for label, (share, lowest) in _BLOCKING.items():
        candidates = np.arange(round((lowest - lower_by) * 100), 100) / 100
        blocked = score[label] >= candidates[:, None]
        safe = blocked @ kinds.harmless_beside_abuse <= times * share
        safe &= blocked @ kinds.other_swearing <= times * _SWEARING_BLOCKED
        thresholds[label] = float(candidates[safe].min(initial=candidates[-1]))
    return thresholds


def _logit(share: Array | float) -> Array:
    share = np.clip(share, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(share / (1 - share)))
