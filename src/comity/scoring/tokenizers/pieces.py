"""Reading text as a transformer's sub-word pieces."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tokie
from numpy.typing import NDArray

from comity.scoring.tokenizers.sequences import SequenceReader

_WORD_OR_MARK = re.compile(r"[^\W_]+|\S")


class PieceReader(SequenceReader):
    """A Hugging Face `tokenizer.json`, with the special ids that frame each sequence."""

    kind = "pieces"

    def __init__(
        self, path: Path, *, limit: int, prefix: Sequence[int], suffix: Sequence[int]
    ) -> None:
        super().__init__(limit=limit, prefix=prefix, suffix=suffix)
        self._definition = path.read_bytes()
        self._tokenizer = tokie.Tokenizer.from_json(str(path))

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def places(self, text: str) -> NDArray[np.intp]:
        """Return the (start, end) of the word that each id belongs to. WordPiece only."""
        words = list(_WORD_OR_MARK.finditer(text))
        spans = np.array([word.span() for word in words], np.intp).reshape(-1, 2)
        return np.repeat(spans, [len(self.ids(word[0])) for word in words], axis=0)

    def save(self, stem: Path) -> tuple[Path, dict[str, object]]:
        path = stem.with_suffix(".tokenizer.json")
        path.write_bytes(self._definition)
        return path, {"limit": self.limit, "prefix": self.prefix, "suffix": self.suffix}
