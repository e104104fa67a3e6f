"""Tokenizing text as the words of a large lexicon."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text.lexicon import UNKNOWN, Lexicon
from comity.scoring.tokenizers.base import AlignedTokenizer, Batches
from comity.scoring.tokenizers.sequences import SequenceTokenizer

_TOKEN = re.compile(r"[a-z0-9]+(?=n't)|n't|'(?:s|m|d|re|ve|ll)\b|[a-z0-9]+|\S")
tokens = _TOKEN.findall
"""Split normalised text into words, their endings and marks."""


@dataclass(frozen=True, eq=False)
class LexiconTokenizer(SequenceTokenizer, AlignedTokenizer):
    """Gives each token's row of the network's embedding table."""

    type = "lexicon"
    lexicon: Lexicon

    def ids(self, text: str) -> list[int]:
        row = self.lexicon.row_of.get
        return [row(token, UNKNOWN) for token in tokens(text)]

    def scoring_batches(self, texts: Sequence[str]) -> Batches:
        # Sequences of one length need no padding, which a backward GRU would read.
        groups: dict[tuple[int, int], dict[int, list[int]]] = defaultdict(dict)
        for row, ids in enumerate(map(self.ids, texts)):
            for part, sequence in enumerate(self.parts(ids)):
                groups[part, len(sequence)][row] = sequence
        for alike in groups.values():
            yield list(alike), self.padded(list(alike.values()))

    def token_spans(self, text: str) -> Indices:
        return np.array([token.span() for token in _TOKEN.finditer(text)], np.intp).reshape(-1, 2)
