"""Names for the kinds of array that the package passes around, and the sigmoid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def sigmoid(logits: NDArray[Any]) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.maximum(logits, -80), dtype=np.float32))
    return probabilities
