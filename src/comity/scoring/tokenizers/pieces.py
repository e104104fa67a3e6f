"""Tokenizing text as a transformer's sub-word pieces."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tokie

from comity.scoring.arrays import Indices
from comity.scoring.tokenizers.base import AlignedTokenizer
from comity.scoring.tokenizers.sequences import SequenceTokenizer

WORD_OR_MARK = re.compile(r"[^\W_]+|\S")


class Pieces:
    """A Hugging Face `tokenizer.json`, held in memory."""

    def __init__(self, path: Path) -> None:
        self._definition = path.read_bytes()
        self._tokenizer = tokie.Tokenizer.from_json(str(path))

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def save(self, path: Path) -> None:
        path.write_bytes(self._definition)


@dataclass(frozen=True, eq=False)
class PieceTokenizer(SequenceTokenizer, AlignedTokenizer):
    """Gives the id of each sub-word piece."""

    type = "pieces"
    pieces: Pieces

    def ids(self, text: str) -> list[int]:
        return self.pieces.ids(text)

    def token_spans(self, text: str) -> Indices:
        # This holds for WordPiece, which splits a word the same way alone as in a sentence.
        words = list(WORD_OR_MARK.finditer(text))
        spans = np.array([word.span() for word in words], np.intp).reshape(-1, 2)
        return np.repeat(spans, [len(self.ids(word[0])) for word in words], axis=0)
