"""Learning word vectors by word2vec's continuous bag of words, with negative sampling.

The settings are gensim's defaults, which the paper used. gensim has no build for today's Python.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from comity.scoring.arrays import Floats

_WINDOW, _NEGATIVES, _EPOCHS, _LEARNING_RATE = 5, 5, 5, 0.025
_COMMON = 1e-3  # A word with more than about this share of the text is often skipped.
_WORDS_A_STEP = 256
_GAP = 0  # The id between two texts.


def learn_vectors(texts: Sequence[Sequence[str]], width: int, seed: int) -> dict[str, Floats]:
    """Return a vector for each word of the tokenized texts."""
    counts = Counter(word for text in texts for word in text)
    number_of = {word: number for number, word in enumerate(counts, 1)}
    ids = np.array([n for text in texts for n in (*map(number_of.get, text), *[_GAP] * _WINDOW)])
    shares = np.array([0, *counts.values()]) / counts.total()
    rarity = _COMMON / shares.clip(1e-12)
    chance_kept, noise = np.sqrt(rarity) + rarity, shares**0.75
    rng = np.random.default_rng(seed)
    inputs = torch.from_numpy(rng.uniform(-1, 1, (len(shares), width)).astype(np.float32) / width)
    outputs = torch.zeros_like(inputs)
    offsets = np.delete(np.arange(-_WINDOW, _WINDOW + 1), _WINDOW)
    for epoch in range(_EPOCHS):
        kept = np.pad(ids[rng.random(len(ids)) < chance_kept[ids]], _WINDOW)
        places = rng.permutation(np.flatnonzero(kept))
        negatives = rng.choice(len(noise), (len(places), _NEGATIVES), p=noise / noise.sum())
        for start in range(0, len(places), _WORDS_A_STEP):
            some = slice(start, start + _WORDS_A_STEP)
            centres = places[some, None]
            near = abs(offsets) <= rng.integers(1, _WINDOW + 1, centres.shape)
            contexts = torch.from_numpy(kept[centres + offsets] * near)
            guesses = torch.from_numpy(np.hstack([kept[centres], negatives[some]]))
            done = (epoch + start / len(places)) / _EPOCHS
            _step(inputs, outputs, contexts, guesses, _LEARNING_RATE * (1 - done))
    return dict(zip(counts, inputs[1:].numpy(), strict=True))


def _step(inputs: Tensor, outputs: Tensor, contexts: Tensor, guesses: Tensor, rate: float) -> None:
    """Move each context's mean vector towards its first guess, the true word, and from the rest."""
    rows, columns = (contexts != _GAP).nonzero(as_tuple=True)
    words = contexts[rows, columns]
    means = inputs.new_zeros(len(contexts), inputs.shape[1]).index_add_(0, rows, inputs[words])
    means /= rows.bincount(minlength=len(contexts)).clamp(min=1)[:, None]
    guessed = outputs[guesses]
    errors = -(guessed * means[:, None]).sum(2).sigmoid()
    errors[:, 0] += 1
    pulls = rate * errors[:, :, None]
    outputs.index_add_(0, guesses.flatten(), (pulls * means[:, None]).flatten(0, 1))
    inputs.index_add_(0, words, (pulls * guessed).sum(1)[rows])
