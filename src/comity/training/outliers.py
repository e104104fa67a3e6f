"""Finding the linear layers whose input int8 would ruin.

An int8 product rounds its whole input to 256 levels. In a few of BERT's layers one token has a
value so far above the others' that much of theirs is rounded away.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import mean

from torch import Tensor, nn

_MOST_ERROR = 0.15


@contextmanager
def watching_for_outliers(network: nn.Module) -> Iterator[set[str]]:
    """Give a set that, after the block, names such layers. The block must run the network."""
    errors: defaultdict[str, list[float]] = defaultdict(list)
    found: set[str] = set()

    def note(name: str, module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        errors[name].append(_rounding_error(inputs[0]))

    with ExitStack() as hooks:
        for name, module in network.named_modules():
            if isinstance(module, nn.Linear):
                hooks.enter_context(module.register_forward_pre_hook(partial(note, name)))
        yield found
    found.update(name for name, each in errors.items() if mean(each) > _MOST_ERROR)


def _rounding_error(vectors: Tensor) -> float:
    """Return the median token's error in int8, as a share of its vector's length."""
    step = (vectors.max().clamp(min=0) - vectors.min().clamp(max=0)) / 255
    errors = (vectors / step).round() * step - vectors
    return float((errors.norm(dim=-1) / vectors.norm(dim=-1)).nan_to_num().median())
