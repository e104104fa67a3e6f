"""Undoing the disguises that need no word list, for training and scoring alike.

A batch is joined into one byte array, so that each rule is a few array operations.
"""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comity.scoring.arrays import Indices, Mask
from comity.scoring.text.batch import MARGIN, Bytes, membership, within
from comity.scoring.text.folding import fold, folded_widths
from comity.scoring.text.line_breaks import end_sentences

__all__ = ["Mask", "Normaliser", "membership", "normalise", "normalise_with_origin"]

_BOUNDARY, _SPACE, _DELETED = 0xFF, ord(" "), 0
_PLAIN = bytes(
    _SPACE if c.isspace() else ord(c.lower()) if c.isprintable() else _DELETED
    for c in map(chr, range(128))
).ljust(256, b"\n")
# Two patterns, since one that starts with a literal is searched far faster.
_LINKS = (re.compile(rb"https?://[^ \n]+"), re.compile(rb"www\.[\w-]{1,63}\.[^ \n]+"))
_STAND_INS = "0134578@$!|"
_LETTER_FOR = np.frombuffer(bytes.maketrans(_STAND_INS.encode(), b"oieastbasil"), np.uint8)

_is_wordlike = membership(string.ascii_lowercase + string.digits + "'$@!")
_is_spacer = membership(" .-_*/,+~")
_is_stand_in = membership(_STAND_INS)
_is_rarely_doubled = membership("ahijkquvwxy")


@dataclass(frozen=True, kw_only=True)
class Normaliser:
    """Makes text ASCII, and undoes spaced letters, digits for letters and stretched letters."""

    remove_links: bool = True
    """Whether to remove whatever follows "http://" or "www." up to a space."""
    line_breaks_end_sentences: bool = False
    keep_triples: bool = False
    """Whether a word that is one letter three times, such as "KKK", stays whole."""
    keep_capitals: bool = False
    """Whether to leave the case as it is, for a speller that tells names by it."""

    def normalise(self, texts: Sequence[str]) -> list[str]:
        lines, _ = self._clean(texts, None)
        return [line.strip() for line in lines.split("\n")[1:-1]]

    def normalise_with_origin(self, text: str) -> tuple[str, Indices]:
        """Return the normalised text, and the index in `text` that each character came from."""
        origin = np.repeat(np.arange(len(text)), folded_widths(text))
        if self.line_breaks_end_sentences:
            is_feed = np.frombuffer(_line_feeds(bytearray(fold(text))), np.uint8) == ord("\n")
            origin = np.repeat(origin, 1 + is_feed)
        lines, kept = self._clean([text], np.pad(origin, MARGIN + 1))
        assert kept is not None
        start, clean = len(lines) - len(lines.lstrip()), lines.strip()
        return clean, kept[start : start + len(clean)]

    def _joined(self, texts: Sequence[str]) -> bytearray:
        folded = [text.encode() if text.isascii() else fold(text) for text in texts]
        margin = b" " * MARGIN
        joined = bytearray([_BOUNDARY]).join([margin, *folded, margin])
        if self.line_breaks_end_sentences and (b"\n" in joined or b"\r" in joined):
            joined = _line_feeds(joined).replace(b"\n", b"\n ")
            data: Bytes = np.frombuffer(joined, np.uint8)
            end_sentences(data, np.flatnonzero(data == _BOUNDARY))
        return joined

    def _clean(self, texts: Sequence[str], origin: Indices | None) -> tuple[str, Indices | None]:
        """Normalise texts into one string, a line each; `origin` loses the same indices."""
        joined = self._joined(texts)
        written: Bytes = np.frombuffer(joined, np.uint8)
        capitals = within(written, "A", "Z") if self.keep_capitals else None
        joined = joined.translate(_PLAIN)
        data: Bytes = np.frombuffer(joined, np.uint8)
        for pattern in _LINKS if self.remove_links else ():
            for link in pattern.finditer(joined):
                data[link.start() : link.end()] = _SPACE
        for rule in (None, _delete_blanks, _delete_spacers, self._respell):
            if rule:
                rule(data)
            if _DELETED in joined:
                if origin is not None:
                    origin = origin[data != _DELETED]
                if capitals is not None:
                    capitals = capitals[data != _DELETED]
                joined = joined.replace(bytes([_DELETED]), b"")
                data = np.frombuffer(joined, np.uint8)
        if capitals is not None:
            data -= (capitals & within(data, "a", "z")) * np.uint8(32)
        return joined.decode("ascii"), origin

    def _respell(self, data: Bytes) -> None:
        """Restore letters, then cut repeats to two, or to one if English rarely doubles it."""
        _restore_letters(data)
        same = data[1:] == data[:-1]
        thirds = np.flatnonzero(same[1:] & same[:-1]) + 2
        thirds = thirds[data[thirds] > _SPACE]
        if self.keep_triples and thirds.size:
            beside = within(data[thirds - 3], "a", "z") | within(data[thirds + 1], "a", "z")
            thirds = thirds[beside | ~within(data[thirds], "a", "z")]
        data[np.concatenate([thirds, thirds[_is_rarely_doubled(data[thirds])] - 1])] = _DELETED


def _line_feeds(text: bytearray) -> bytearray:
    """Return the text at the same length, with one line feed for any kind of line break."""
    return text.replace(b"\r\n", b" \n").replace(b"\r", b"\n") if b"\r" in text else text


def _delete_blanks(data: Bytes) -> None:
    """Delete the spaces that follow another, except in the margins."""
    space = data == _SPACE
    data[MARGIN:-MARGIN][space[MARGIN:-MARGIN] & space[MARGIN - 1 : -MARGIN - 1]] = _DELETED


def _delete_spacers(data: Bytes) -> None:
    """Delete the gaps in runs of three or more lone letters, as in "w o r d" or "w.o.r.d"."""
    inner = data[2:-4]
    gaps = np.flatnonzero((inner == data[4:-2]) & ~within(inner, "a", "z")) + 2
    word = _is_wordlike(data[gaps + np.arange(-2, 5)[:, None]]).reshape(7, -1)
    gaps = gaps[word[1] & word[3] & word[5] & ~(word[0] | word[6]) & _is_spacer(data[gaps])]
    data[gaps] = data[gaps + 2] = _DELETED


def _restore_letters(data: Bytes) -> None:
    """Read one or two digits or symbols between letters as the letters that they resemble."""
    letters = within(data, "a", "z")
    maybe = (within(data, "0", "@") | (data == ord("!")) | (data == ord("|")))[2:]
    at = np.flatnonzero((maybe & (letters[:-2] | letters[1:-1])) | (data[2:] == ord("$"))) + 2
    at = at[_is_stand_in(data[at])]
    if not at.size:
        return
    near = data[at + np.arange(-2, 3)[:, None]]
    letter = within(near, "a", "z")
    # Doubled marks are punctuation ("no!!really"), and a dollar sign counts at a word's edge too.
    pairs = (_is_stand_in(near).reshape(near.shape)) & (near != ord("!")) & (near != ord("|"))
    before = letter[1] | (pairs[2] & pairs[1] & letter[0])
    after = letter[3] | (pairs[2] & pairs[3] & letter[4])
    at = at[(before & after) | ((before | after) & (near[2] == ord("$")))]
    data[at] = _LETTER_FOR[data[at]]


normalise = Normaliser().normalise
normalise_with_origin = Normaliser().normalise_with_origin
