"""Tokenizing text as whole words, as the paper's models do."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from comity.scoring.tokenizers.base import Inputs, Tokenizer
from comity.scoring.tokenizers.sequences import SequenceTokenizer

tokens = re.compile(r"\w+(?:'\w+)?|[^\w\s]").findall
"""Split text into words and punctuation marks."""


def terms(text: str) -> list[str]:
    """Return the text's tokens and its pairs of tokens."""
    found = tokens(text)
    return found + [f"{first} {second}" for first, second in pairwise(found)]


@dataclass(frozen=True, eq=False)
class WordTokenizer(SequenceTokenizer):
    """Gives each known word's id, from 1; unknown words are dropped."""

    type = "words"
    words: list[str]

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, 1)}

    def ids(self, text: str) -> list[int]:
        return list(filter(None, map(self._ids.get, tokens(text))))


@dataclass(frozen=True, eq=False)
class TfidfTokenizer(Tokenizer):
    """Gives `ids` (from 1) and `values`, both (texts, terms): log-scaled TF-IDF of length 1."""

    type = "tfidf"
    idf: dict[str, float]

    @cached_property
    def _terms(self) -> dict[str, tuple[int, float]]:
        return {term: (number, idf) for number, (term, idf) in enumerate(self.idf.items(), 1)}

    def encode(self, texts: Sequence[str]) -> Inputs:
        rows = [Counter(filter(None, map(self._terms.get, terms(text)))) for text in texts]
        ids = np.zeros((len(rows), max(map(len, rows)) or 1), np.int64)
        values = np.zeros(ids.shape, np.float32)
        for row, counts in enumerate(rows):
            ids[row, : len(counts)] = [number for number, _ in counts]
            values[row, : len(counts)] = [idf * (1 + math.log(n)) for (_, idf), n in counts.items()]
        return {
            "ids": ids,
            "values": values / np.linalg.norm(values, axis=1, keepdims=True).clip(1e-9),
        }
