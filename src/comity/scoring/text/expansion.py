"""Bounding how many tokens a text can become, since its cost grows with them.

One emoji folds to a name of up to 60 letters, and one Arabic ligature to a whole phrase. Each
punctuation mark is a token, so a run of them has four times as many as prose does.
"""

import re
import string
import sys
from collections.abc import Iterator
from itertools import islice

import numpy as np

from comity.scoring.text.draft import Edit
from comity.scoring.text.folding import folded_widths

_NARROW = 2  # A character that folds to no more than this, such as "æ", is always read.
_USUAL_WIDTH = 25  # Few names are longer, so a text with few such characters needs no count.
_UNSEEN = 0
_widths_plus_one = np.zeros(sys.maxunicode + 1, np.uint8)  # Filled as characters are met.
_MARKS = string.punctuation.encode()
_MARK = re.compile(r"[!-/:-@\[-`{-~]")
_RUN_OF_MARKS = re.compile(rf" ?{_MARK.pattern}(?: |{_MARK.pattern})*+")
_SENTENCE_END = re.compile(r"[.!?] ")


def limit_expansion(text: str, allowance: float, always_read: str) -> str:
    """Return the text with spaces for the wide characters that come after the `allowance` is spent.

    The first of each character in `always_read` stays, so that padding cannot hide it.
    """
    if (len(text) - len(text.encode("ascii", "ignore"))) * _USUAL_WIDTH < allowance:
        return text
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    widths = _widths_plus_one.take(codes)
    if not widths.all():
        new = np.unique(codes[widths == _UNSEEN])
        _widths_plus_one[new] = np.add(folded_widths("".join(map(chr, new.tolist()))), 1)
        widths = _widths_plus_one.take(codes)
    wide = np.flatnonzero(widths > _NARROW + 1)
    excess = wide[np.cumsum(widths[wide] - 1) > allowance]
    if not excess.size:
        return text
    limited = codes.copy()
    limited[excess] = ord(" ")
    kept = [index for index in map(text.find, always_read) if index >= 0]
    limited[kept] = codes[kept]
    return limited.tobytes().decode("utf-32-le", "surrogatepass")


def excess_punctuation(text: str, allowance: int) -> Iterator[Edit]:
    """Yield the edits that leave only the ends of sentences after the first `allowance` marks."""
    encoded = text.encode("ascii", "ignore")
    if len(encoded) - len(encoded.translate(None, _MARKS)) <= allowance:
        return
    last_allowed = next(islice(_MARK.finditer(text), allowance - 1, None))
    for run in _RUN_OF_MARKS.finditer(text, last_allowed.end()):
        between = ". " if _SENTENCE_END.search(run[0]) else " "
        yield *run.span(), between if run.end() < len(text) else ""
