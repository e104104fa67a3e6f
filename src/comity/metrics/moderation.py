"""What a policy does to labelled rows."""

import math
from dataclasses import dataclass

import numpy as np

from comity.examples import Examples
from comity.metrics.curves import POSITIVE, Array


@dataclass(frozen=True)
class Shares:
    """The weighted shares of some rows; NaN if there are none."""

    held: float
    """Reviewed or blocked."""
    blocked: float


def action_shares(rows: Examples, actions: Array) -> dict[str, Shares]:
    """Return the shares of the `abusive` rows (any label is positive), the `harmless` and `all`."""
    abusive = (rows.targets >= POSITIVE).any(axis=1)
    harmless = ~abusive
    if "toxic" in rows.labels:  # A row that is only known to be no threat may still be abuse.
        harmless &= rows.targets[:, rows.labels.index("toxic")] < POSITIVE

    def shares(weights: Array) -> Shares:
        total = float(weights.sum()) or math.nan
        held, blocked = weights[actions != "allow"].sum(), weights[actions == "block"].sum()
        return Shares(float(held) / total, float(blocked) / total)

    kinds = {"abusive": abusive, "harmless": harmless, "all": np.ones_like(abusive)}
    return {name: shares(rows.weights.astype(np.float64) * kind) for name, kind in kinds.items()}
