"""Splitting user names and hashtags into their words, and dropping ids, which have none."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from comity.scoring.text.batch import Batch, within
from comity.scoring.text.draft import Edit
from comity.scoring.text.words import DIGITS_AS_LETTERS, WordModel

_LONGEST = 64
_NAME_CHARACTERS = "".join(c for c in map(chr, range(128)) if c.isalnum() or c in "_-")
_REST_OF_NAME = re.compile(rf"[\w-]{{0,{_LONGEST}}}", re.ASCII)
_SEAM = re.compile(
    r"[_-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z]{4})(?=\d\d+(?:_|$))"
)
_ORNAMENT = re.compile(
    r"^(?:[xX]{2,3}_|xX)(?=\w{4})|(?<=\w{4})(?:_[xX]{2,3}|Xx)(?=\d*$)"
)  # As in "xXsniperXx".
_HEXADECIMAL = re.compile(r"(?:0x)?[0-9a-f-]{6,}|(?:0x)?[0-9A-F-]{6,}")
_CODE = re.compile(r"[A-Z]{2,3}-?\d{3,}[A-Z]?")  # A flight, a ticket or a number plate.
_RUNS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_NO_LETTER_DIGITS = re.compile(r"[A-Za-z]\d*(?:[269]|\d{3})\d*[A-Za-z]")
_ID_LABEL = re.compile(
    r"\b(?:id|code|key|token|order|ref|reference|ticket|serial|number|no|commit|hash|invoice|sku"
    r"|booking|tracking|part|model|plate|build|coupon|voucher|password)\b(?: is| was)?[ :#=.]+$",
    re.IGNORECASE,
)


class NameSplitter:
    """Rewrites the tokens that have capitals, digits or underscores inside them."""

    def __init__(self, words: WordModel) -> None:
        self._words = words
        self._rewritten = lru_cache(maxsize=20_000)(self._rewrite)

    def edits(
        self, texts: Sequence[str], limit: Callable[[str], int]
    ) -> Iterator[tuple[int, list[Edit]]]:
        """Yield the rows that change, with their edits. `limit` caps the names looked at."""
        batch = Batch(texts)
        data = batch.data
        lower, upper, digit = within(data, "a", "z"), within(data, "A", "Z"), within(data, "0", "9")
        seams = lower[:-1] & upper[1:]
        seams |= (lower | upper)[:-1] & (digit | (data == ord("_")))[1:]
        seams[:-1] |= upper[:-2] & (data[1:-1] == ord("-")) & digit[2:]
        for row, indices in batch.by_text(np.flatnonzero(seams)):
            names = islice(_names_at(texts[row], indices), limit(texts[row]))
            if edits := [edit for name in names if (edit := self._edit(texts[row], *name))]:
                yield row, edits

    def _edit(self, text: str, start: int, end: int) -> Edit | None:
        name = text[start:end]
        if len(name) < 6 or len(name) > _LONGEST:
            return None
        new, may_be_id = self._rewritten(name)
        if may_be_id and _ID_LABEL.search(text, max(start - 16, 0), start):
            new = " "
        return None if new == name else (start, end, new)

    def _rewrite(self, name: str) -> tuple[str, bool]:
        """Return what a name is read as, and whether it is an id if a label says so."""
        if name.lower() in self._words.known:
            return name, False
        runs = _RUNS.findall(name)
        numbers = sum(map(str.isdigit, runs))
        may_be_id = numbers > 0 and not any(map(self._is_abuse, runs))
        if may_be_id and self._looks_like_id(name, runs):
            return " ", True
        return self._split(name), may_be_id and name.isupper()

    def _is_abuse(self, run: str) -> bool:
        """Say whether letters are abusive by more than the chance that a few capitals are."""
        if len(run) > 4 and self._words.longest_telling(run.lower()) > 4:
            return True
        return (len(run) > 3 or not run.isupper()) and run.lower() in self._words.abusive

    def _looks_like_id(self, name: str, runs: list[str]) -> bool:
        """Tell an id such as "K7F4GQ2X" from a word with digits for letters, such as "5TUP1D"."""
        if _HEXADECIMAL.fullmatch(name) or _CODE.fullmatch(name):
            return True
        if len(runs) < 4 or len(name) > 3 * len(runs):
            return False
        mixed_case = not (name[1:].islower() or name.isupper())
        if not (mixed_case or _NO_LETTER_DIGITS.search(name)):
            return False
        letters = name.lower().translate(DIGITS_AS_LETTERS)
        telling = self._words.longest_telling(letters)
        return telling < min(5, len(name) / 2) and self._words.split_if_telling(letters) == letters

    def _split(self, name: str) -> str:
        """Split at each seam, unless the pieces show that the seams are there to disguise words."""
        pieces = [piece for piece in _SEAM.split(_ORNAMENT.sub("", name)) if piece]
        used = self._words.used
        for piece in map(str.lower, pieces):
            is_word = piece in (self._words.disguised if len(piece) < 3 else used)
            if len(piece) < 4 and not (is_word or piece.isdigit()):
                return name
        whole = "".join(pieces)
        return name if len(pieces) > 1 and whole.lower() in used else " ".join(pieces)


def _names_at(text: str, indices: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each different name that holds one of the `indices`."""
    end = 0
    for index in indices:
        if index >= end:
            earliest = max(index - _LONGEST, end)
            start = earliest + len(text[earliest:index].rstrip(_NAME_CHARACTERS))
            end = _REST_OF_NAME.match(text, index).end()  # type: ignore[union-attr]
            yield start, end
