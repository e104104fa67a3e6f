"""Reading text as whole words, as the paper's models do."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from comity.scoring.tokenizers.reader import Feed, Reader
from comity.scoring.tokenizers.sequences import SequenceReader

tokens = re.compile(r"\w+(?:'\w+)?|[^\w\s]").findall
"""Split text into words and punctuation marks."""


def terms(text: str) -> list[str]:
    """Return the text's tokens and its pairs of tokens."""
    found = tokens(text)
    return found + [f"{first} {second}" for first, second in pairwise(found)]


class WordReader(SequenceReader):
    """Gives each known word's id, from 1; unknown words are dropped."""

    kind = "words"

    def __init__(self, words: Path | Sequence[str], *, limit: int) -> None:
        super().__init__(limit=limit)
        self.words = json.loads(words.read_bytes()) if isinstance(words, Path) else list(words)
        self._ids = {word: number for number, word in enumerate(self.words, 1)}

    def ids(self, text: str) -> list[int]:
        return list(filter(None, map(self._ids.get, tokens(text))))

    def save(self, stem: Path) -> tuple[Path, dict[str, object]]:
        path = stem.with_suffix(".words.json")
        path.write_text(json.dumps(self.words))
        return path, {"limit": self.limit}


class TfidfReader(Reader):
    """Gives `ids` (from 1) and `values`, both (texts, terms): log-scaled TF-IDF of length 1."""

    kind = "tfidf"

    def __init__(self, idf: Path | dict[str, float]) -> None:
        self.idf = json.loads(idf.read_bytes()) if isinstance(idf, Path) else idf
        self._terms = {term: (n, weight) for n, (term, weight) in enumerate(self.idf.items(), 1)}

    def feed(self, texts: Sequence[str]) -> Feed:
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

    def save(self, stem: Path) -> tuple[Path, dict[str, object]]:
        path = stem.with_suffix(".idf.json")
        path.write_text(json.dumps(self.idf))
        return path, {}
