"""How far training has got, on disk, so that a stopped run can go on."""

import math
import time
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from comity.atomic import replacing

_SECONDS_BETWEEN = 300


@dataclass
class Progress:
    """The fields are stored in this order, so a new one goes last and has a default."""

    epochs: int = 0
    """How many are finished."""
    best_rating: float = -math.inf
    best_epoch: int = 0
    best_weights: dict[str, Tensor] | None = None
    steps: int = 0
    """How many of the next epoch's are finished."""
    random_state: Tensor | None = None
    """As those steps left it, so that dropout goes on as if nothing had stopped."""
    seconds: float = 0.0
    """What all that took, over every start."""


def seconds_spent(path: Path) -> float:
    """Return how long the training in a checkpoint took, or 0 if there is none."""
    if not path.exists():
        return 0.0
    _, _, *progress = torch.load(path, map_location="cpu", mmap=True)
    return Progress(*progress).seconds


class Checkpoint:
    """A file of a network's weights, its optimiser's state and the progress; or no file."""

    def __init__(self, path: Path | None, network: nn.Module, optimiser: torch.optim.Optimizer):
        self._path, self._network, self._optimiser = path, network, optimiser
        self._begun_at = self._saved_at = time.monotonic()

    def restore(self) -> Progress:
        if not (self._path and self._path.exists()):
            return Progress()
        weights, moments, *fields = torch.load(self._path, map_location="cpu")
        self._network.load_state_dict(weights)
        self._optimiser.load_state_dict(moments)
        progress = Progress(*fields)
        self._begun_at = self._saved_at - progress.seconds
        return progress

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= _SECONDS_BETWEEN

    def save(self, progress: Progress) -> None:
        if self._path:
            progress = replace(progress, seconds=time.monotonic() - self._begun_at)
            state = self._network.state_dict(), self._optimiser.state_dict()
            with replacing(self._path) as draft, draft.open("wb") as file:
                torch.save((*state, *vars(progress).values()), file)
        self._saved_at = time.monotonic()
