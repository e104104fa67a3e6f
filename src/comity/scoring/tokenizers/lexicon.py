"""Reading text as the words of a large lexicon, which also mends its spelling."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from comity.scoring.text.lexicon import UNKNOWN, Lexicon
from comity.scoring.text.spelling import Speller
from comity.scoring.tokenizers.sequences import SequenceReader

_TOKEN = re.compile(r"[a-z0-9]+(?=n't)|n't|'(?:s|m|d|re|ve|ll)\b|[a-z0-9]+|\S")
tokens = _TOKEN.findall
"""Split normalised text into words, their endings and marks."""


class LexiconReader(SequenceReader):
    """Gives each token's row."""

    kind = "lexicon"
    speller: Speller

    def __init__(self, lexicon: Path | Lexicon, *, limit: int) -> None:
        super().__init__(limit=limit)
        self.lexicon = Lexicon.load(lexicon) if isinstance(lexicon, Path) else lexicon
        self.speller = self.lexicon.speller()
        self._rows = dict(zip(self.lexicon.words, abs(self.lexicon.rows).tolist(), strict=True))

    def ids(self, text: str) -> list[int]:
        row = self._rows.get
        return [row(token, UNKNOWN) for token in tokens(text)]

    def places(self, text: str) -> NDArray[np.intp]:
        return np.array([token.span() for token in _TOKEN.finditer(text)], np.intp).reshape(-1, 2)

    def save(self, stem: Path) -> tuple[Path, dict[str, object]]:
        path = stem.with_suffix(".lexicon.npz")
        self.lexicon.save(path)
        return path, {"limit": self.limit}
