"""Undoing disguise: one normalisation, with no word list, for training and scoring alike.

A batch is joined into one byte array, so that each step is a few array operations.
"""

import re
import string
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices, Mask
from comity.scoring.text.folding import fold, folded_widths

Bytes = NDArray[np.uint8]

_BREAK, _SPACE, _INVISIBLE = ord("\n"), ord(" "), 0
_MARGIN = b"   "  # Lets every step look three bytes to either side.
_PLAIN = bytes(
    _SPACE if c.isspace() else ord(c.lower()) if c.isprintable() else _INVISIBLE
    for c in map(chr, range(128))
).ljust(256)
# Two patterns, since one that starts with a literal is searched far faster.
_LINKS = (re.compile(rb"https?://[^ \n]+"), re.compile(rb"www\.[\w-]{1,63}\.[^ \n]+"))
_LETTER_FOR = np.frombuffer(bytes.maketrans(b"0134578@$!|", b"oieastbasil"), np.uint8)


def membership(characters: str) -> Callable[[Bytes], Mask]:
    """Return a function that says which bytes of an array are among `characters`."""
    table = bytes(chr(code) in characters for code in range(256))
    return lambda data: np.frombuffer(data.tobytes().translate(table), np.bool_)


_is_letter = membership(string.ascii_lowercase)
_is_wordlike = membership(string.ascii_lowercase + string.digits + "'$@!")
_is_spacer = membership(" .-_*/,+~")
_is_stand_in = membership("0134578@$!|")
_is_rarely_doubled = membership("ahijkquvwxy")


def _blanks(data: Bytes) -> Indices:
    """Find the spaces that follow another."""
    space = data == _SPACE
    return np.flatnonzero(space[3:-3] & space[2:-4]) + 3


def _invisibles(data: Bytes) -> Indices:
    return np.flatnonzero(data == _INVISIBLE)


def _spacers(data: Bytes) -> Indices:
    """Find the gaps in runs of three or more lone letters, as in "w o r d" or "w.o.r.d"."""
    word = _is_wordlike(data)
    lone = word[1:-1] & ~(word[:-2] | word[2:])
    gaps = np.flatnonzero(lone[:-4] & lone[2:-2] & lone[4:]) + 2
    gaps = gaps[_is_spacer(data[gaps]) & (data[gaps] == data[gaps + 2])]
    return np.concatenate([gaps, gaps + 2])


def _stretches(data: Bytes) -> Indices:
    """Find the repeats past two of a character, or past one if English rarely doubles it."""
    same = data[1:] == data[:-1]
    thirds = np.flatnonzero(same[1:] & same[:-1]) + 2
    repeated = data[thirds]
    thirds = thirds[(repeated != _BREAK) & (repeated != _SPACE)]
    return np.concatenate([thirds, thirds[_is_rarely_doubled(data[thirds])] - 1])


def _restore_letters(data: Bytes) -> None:
    """Read one or two digits or symbols between letters as the letters that they resemble."""
    at = np.flatnonzero(_is_stand_in(data))
    if not at.size:
        return
    near = data[at[:, None] + np.arange(-2, 3)]
    letter = _is_letter(near).reshape(near.shape)
    # Doubled marks are punctuation ("no!!really"), and a dollar sign counts at a word's edge too.
    pairs = (_is_stand_in(near).reshape(near.shape)) & (near != ord("!")) & (near != ord("|"))
    before = letter[:, 1] | (pairs[:, 2] & pairs[:, 1] & letter[:, 0])
    after = letter[:, 3] | (pairs[:, 2] & pairs[:, 3] & letter[:, 4])
    at = at[(before & after) | ((before | after) & (near[:, 2] == ord("$")))]
    data[at] = _LETTER_FOR[data[at]]


def _clean(folded: list[bytes], origin: Indices | None = None) -> tuple[str, Indices | None]:
    """Normalise folded texts into one string, a line each; `origin` loses the same places."""
    joined = bytearray(b" ".join([_MARGIN, *folded, _MARGIN]).translate(_PLAIN))
    data: Bytes = np.frombuffer(joined, np.uint8)
    data[np.cumsum([len(_MARGIN), *(len(text) + 1 for text in folded)])] = _BREAK
    for pattern in _LINKS:
        for link in pattern.finditer(joined):
            data[link.start() : link.end()] = _SPACE
    for find in (_invisibles, _blanks, _spacers, _stretches):
        if find is _stretches:
            _restore_letters(data)
        if (unwanted := find(data)).size:
            keep = np.ones(len(data), np.bool_)
            keep[unwanted] = False
            data, origin = data[keep], None if origin is None else origin[keep]
    return data.tobytes().decode("ascii"), origin


def normalise(texts: Sequence[str]) -> list[str]:
    """Return each text as lower-case ASCII, with links removed and disguises undone."""
    lines, _ = _clean([fold(text) for text in texts])
    return [line.strip() for line in lines.split("\n")[1:-1]]


def normalise_with_origin(text: str) -> tuple[str, Indices]:
    """Return the normalised text, and the index in `text` that each character came from."""
    edge = len(_MARGIN) + 1
    origin = np.pad(np.repeat(np.arange(len(text)), folded_widths(text)), edge)
    lines, kept = _clean([fold(text)], origin)
    assert kept is not None
    start, clean = len(lines) - len(lines.lstrip()), lines.strip()
    return clean, kept[start : start + len(clean)]
