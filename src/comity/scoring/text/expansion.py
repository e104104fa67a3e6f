"""Bounding how far a text grows when it is folded, since its cost grows with it.

One emoji becomes a name of up to 60 letters, and one Arabic ligature a whole phrase.
"""

import sys

import numpy as np

from comity.scoring.text.folding import folded_widths

_NARROW = 2  # A character that folds to no more than this, such as "æ", is always read.
_USUAL_WIDTH = 25  # Few names are longer, so a text with few such characters needs no count.
_UNSEEN = 0
_widths_plus_one = np.zeros(sys.maxunicode + 1, np.uint8)  # Filled as characters are met.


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
