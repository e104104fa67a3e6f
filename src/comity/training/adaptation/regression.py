"""Logistic regression on sparse features, with anchors that hold some outputs on one side of 0."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

from comity.metrics.curves import Array

Matrix = Any  # A scipy sparse array.

_STOPPING = {"maxiter": 80, "ftol": 1e-5, "maxcor": 5}


@dataclass(frozen=True)
class Anchors:
    """Rows whose output costs `weight / 2` times its square while it has the sign in `wrong`."""

    features: Matrix
    wrong: Array
    weight: float


def fit_regression(
    features: Matrix,
    offsets: Array | float,
    truth: Array,
    weights: Array,
    *,
    penalty: float,
    anchors: Anchors | None = None,
) -> Array:
    """Return the coefficients for which sigmoid(offsets + features @ them) best fits the truth."""

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        logits = offsets + features @ coefficients
        loss = weights @ (np.logaddexp(0, logits) - truth * logits)
        loss += penalty / 2 * (coefficients @ coefficients)
        gradient = (weights * (special.expit(logits) - truth)) @ features + penalty * coefficients
        if anchors:
            excess = np.maximum(anchors.wrong * (anchors.features @ coefficients), 0)
            loss += anchors.weight / 2 * (excess @ excess)
            gradient += (anchors.weight * anchors.wrong * excess) @ anchors.features
        return float(loss), gradient

    start = np.zeros(features.shape[1])
    found = optimize.minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", options=_STOPPING
    )
    return np.asarray(found.x)
