"""Names for the kinds of array that the package passes around, the sigmoid and its inverse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def sigmoid(logits: NDArray[Any]) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.maximum(logits, -80), dtype=np.float32))
    return probabilities


def logit(probabilities: NDArray[Any]) -> Floats:
    """Undo `sigmoid`, to within about 14 of zero."""
    inside = probabilities.clip(1e-6, 1 - 1e-6)
    logits: Floats = np.log(inside / (1 - inside), dtype=np.float32)
    return logits
