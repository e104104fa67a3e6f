"""Checking that what a model folder will run is the transformer that was trained.

Scoring uses a faster tokenizer, which skips the normalisers that it does not know, and a traced
network, which keeps only the branches of the code that one example took.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import nn

from comity.errors import InputError
from comity.scoring.arrays import Floats
from comity.scoring.scorers import Network
from comity.scoring.tokenizers.sequences import SequenceTokenizer
from comity.training.export import export, quantised
from comity.training.outliers import watching_for_outliers

_TOKENIZER_ROWS, _NETWORK_ROWS = 300, 12
_STRAY_SHARE = 0.01  # A stray control character may be split another way, which does no harm.
_LOGIT_TOLERANCE = 1e-3
_INT8_TOLERANCE = 0.2  # The mean change in a logit. Probabilities near 0 would hide theirs.


def check_tokenizer(
    tokenizer: SequenceTokenizer, original: Callable[[str], list[int]], texts: Sequence[str]
) -> None:
    """Refuse a tokenizer that does not give the `original`'s ids."""
    some = _spread(texts, _TOKENIZER_ROWS)
    differing = [text for text in some if tokenizer.ids(text) != original(text)]
    if len(differing) > _STRAY_SHARE * len(some):
        raise InputError(
            f"Comity cannot reproduce this encoder's tokenizer: {len(differing)} of {len(some)} "
            f"rows get other tokens, such as {min(differing, key=len)[:60]!r}; "
            "choose another encoder, such as a BERT or RoBERTa"
        )


def checked_export(
    network: nn.Module, tokenizer: SequenceTokenizer, texts: Sequence[str], *, int8: bool = True
) -> Network:
    """Export a network, or refuse if that changes its logits. int8 is used if it changes little."""
    most = 10 * tokenizer.limit  # More characters than fill the network's input.
    some = [text[:most] for text in _spread(texts, _NETWORK_ROWS)]
    some.append(" ".join([some[-1]] * tokenizer.limit)[:most])
    exported = export(network, tokenizer, int8=False)
    with watching_for_outliers(network) as with_outliers:
        expected = np.array([_own_logits(network, tokenizer, text) for text in some])
    try:
        gaps = np.abs(exported.logits(some) - expected).max(axis=1)
    except Exception:  # The runtime's errors have no common base.
        gaps = np.full(len(some), np.inf)
    if not gaps.max() <= _LOGIT_TOLERANCE:
        raise InputError(
            f"Comity cannot export this encoder faithfully: a logit moves by {gaps.max():.2g} "
            f"on a row of {tokenizer.length(some[gaps.argmax()])} tokens; "
            "choose another encoder, such as a BERT or RoBERTa"
        )
    if not int8:
        return exported
    smaller = quantised(exported, spared=with_outliers)
    change = np.abs(smaller.logits(some) - expected).mean()
    return smaller if change <= _INT8_TOLERANCE else exported


def _spread(texts: Sequence[str], count: int) -> list[str]:
    """Return up to `count` texts, evenly from the shortest to the longest."""
    ordered = sorted(texts, key=len)
    return [ordered[at] for at in np.unique(np.linspace(0, len(ordered) - 1, count, dtype=int))]


@torch.no_grad()
def _own_logits(network: nn.Module, tokenizer: SequenceTokenizer, text: str) -> Floats:
    logits = [
        network(**{name: torch.from_numpy(array) for name, array in inputs.items()})[0]
        for _, inputs in tokenizer.scoring_batches([text])
    ]
    return torch.cat(logits).amax(0).numpy()
