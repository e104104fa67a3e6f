"""The comments to review: a file's texts without their repeats."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from comity.metrics.curves import Array

MAX_COMMENTS = 100_000
"""Of more different comments than this, a random part stands for all."""


@dataclass(frozen=True)
class Comments:
    """Different texts, where each first occurs, and how many rows of the input each stands for."""

    texts: list[str]
    places: list[str]
    copies: Array
    fingerprint: str
    """Equal for inputs with the same texts as often, whatever their names, formats or order."""

    def __len__(self) -> int:
        return len(self.texts)

    def id(self, number: int) -> str:
        """Return a name for a comment that no comment of another input has."""
        return f"r{self.fingerprint}-{number}"

    def number(self, name: str) -> int | None:
        """Return the comment with this id, if there is one."""
        digits = name.rpartition("-")[2][:9]
        number = int(digits) if digits.isdecimal() else len(self)
        return number if number < len(self) and self.id(number) == name else None


def distinct(rows: Iterable[tuple[str, str]], most: int = MAX_COMMENTS) -> Comments:
    """Gather (text, place) rows. Texts that differ only in case or spacing are repeats."""
    first: dict[int, tuple[str, str]] = {}
    copies: Counter[int] = Counter()
    one_in = 1
    for text, place in rows:
        if not text.strip() or (key := _key(text)) % one_in:
            continue
        first.setdefault(key, (text, place))
        copies[key] += 1
        while len(first) > most:  # Thinning by key keeps all of a text's copies, or none.
            one_in *= 2
            first = {key: row for key, row in first.items() if key % one_in == 0}
            copies = Counter({key: copies[key] for key in first})
    keys = sorted(first)
    counts = [copies[key] * one_in for key in keys]
    return Comments(
        [first[key][0] for key in keys],
        [first[key][1] for key in keys],
        np.array(counts),
        f"{_digest(repr((keys, counts))):016x}",
    )


def _key(text: str) -> int:
    return _digest(" ".join(unicodedata.normalize("NFC", text).casefold().split()))


def _digest(text: str) -> int:
    encoded = text.encode(errors="backslashreplace")
    return int.from_bytes(hashlib.blake2b(encoded, digest_size=8).digest())
