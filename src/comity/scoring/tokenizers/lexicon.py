"""Tokenizing text as the words of a large lexicon."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text.lexicon import UNKNOWN, Lexicon
from comity.scoring.tokenizers.base import AlignedTokenizer
from comity.scoring.tokenizers.sequences import SequenceTokenizer

_TOKEN = re.compile(r"[a-z0-9]+(?=n't)|n't|'(?:s|m|d|re|ve|ll)\b|[a-z0-9]+|\S")
tokens = _TOKEN.findall
"""Split normalised text into words, their endings and marks."""


@dataclass(frozen=True, eq=False)
class LexiconTokenizer(SequenceTokenizer, AlignedTokenizer):
    """Gives each token's row of the network's embedding table."""

    type = "lexicon"
    lexicon: Lexicon

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.lexicon.words, abs(self.lexicon.rows).tolist(), strict=True))

    def ids(self, text: str) -> list[int]:
        row = self._rows.get
        return [row(token, UNKNOWN) for token in tokens(text)]

    def token_spans(self, text: str) -> Indices:
        return np.array([token.span() for token in _TOKEN.finditer(text)], np.intp).reshape(-1, 2)
