"""Naming the language of a text, leaning to English where there is little to go on.

Each word has odds of not being English, as a natural log in tenths. A quick screen settles nearly
all English text by them; `language_verdicts` weighs the rest with care, and names it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from comity.scoring.arrays import Mask
from comity.scoring.text.language_evidence import ABUSE_ODDS, WORD_ODDS
from comity.scoring.text.language_table import UNKNOWN, LanguageTable
from comity.scoring.text.language_verdicts import (
    DOUBTFUL_TEXT,
    FOREIGN_TEXT,
    decide,
    running_sums,
    stretch_limit,
    with_letters_joined,
    without_markup,
)
from comity.scoring.text.language_words import FIRST_NON_LATIN, Words, split_words, word_keys

TABLE = Path(__file__).parents[1] / "models" / "languages.npz"

_LINK_ALLOWANCE = 150
"""The screen counts the English words in links and markup, which the weighing leaves out."""
_UNKNOWN_WORD = 20
"""What the screen allows for a word that the weighing would judge by its affixes."""
_BATCH = 256
"""Texts are taken this many at a time, so that the arrays stay in the processor's cache."""


@dataclass(frozen=True)
class Detection:
    """The languages of a batch, with an entry a text."""

    languages: list[str]
    """A language that has no code here is "und". Text with too little to go on is "en". Text that
    holds a stretch of another language beside English gets that language's code."""
    alternatives: list[str | None]
    """For text that is short, mixed or doubtful, a language that it must be read in as well: "en"
    for foreign text, and the likeliest foreign language that has a code for "en" and "und"."""


def detect(texts: Sequence[str]) -> Detection:
    """Name the language of each text, given as it was written, and any that it may also be in."""
    return _detect(texts, seek_doubts=True)


def detect_languages(texts: Sequence[str]) -> list[str]:
    """Return only the language codes, which is quicker on long English text."""
    return _detect(texts, seek_doubts=False).languages


@cache
def _table() -> LanguageTable:
    return LanguageTable(TABLE)


def _detect(texts: Sequence[str], *, seek_doubts: bool) -> Detection:
    suspects = [
        (start + row, text)
        for start in range(0, len(texts), _BATCH)
        for row, text in _screen(texts[start : start + _BATCH], seek_doubts=seek_doubts)
    ]
    found = Detection(["en"] * len(texts), [None] * len(texts))
    for start in range(0, len(suspects), _BATCH):
        rows, readable = zip(*suspects[start : start + _BATCH], strict=True)
        for row, verdict in zip(rows, decide(readable, _table()), strict=True):
            found.languages[row], found.alternatives[row] = verdict
    return found


def _screen(texts: Sequence[str], *, seek_doubts: bool) -> Iterator[tuple[int, str]]:
    """Find the texts that may be foreign or, with `seek_doubts`, hold a foreign sentence.

    Yield the row of each, and the words that a reader would read in it.
    """
    table = _table()
    words = split_words(texts, table.alphabet)
    rows = table.find(word_keys(words.spelling, words.starts, words.lengths, table.multiplier))
    odds = table.odds.take(rows).astype(np.int64)
    odds[rows == UNKNOWN] = _UNKNOWN_WORD
    total = np.add.reduceat(odds, words.firsts)
    sums = running_sums(odds, words)
    best = np.maximum.reduceat(sums - np.minimum.accumulate(sums), words.firsts)
    non_latin = (words.spelling >= FIRST_NON_LATIN).nonzero()[0]
    if non_latin.size:
        letters = np.diff(non_latin.searchsorted(words.starts[words.firsts]), append=non_latin.size)
        total, best = total + WORD_ODDS * letters, best + WORD_ODDS * letters
    # The weighing can raise a word's odds, so the limits have some room.
    allowance = np.where(best >= 2 * _UNKNOWN_WORD, _LINK_ALLOWANCE, _UNKNOWN_WORD)
    whole = (best >= DOUBTFUL_TEXT) & (total >= -allowance)
    abusive = np.maximum.reduceat(odds, words.firsts) == ABUSE_ODDS
    part = best >= FOREIGN_TEXT if seek_doubts else 2 * best >= stretch_limit(total, abusive)
    spaced = _holds_spaced_letters(words)
    for row in (whole | part | spaced).nonzero()[0].tolist():
        # Abuse must not hide in what only looks like a tag or a link.
        text = texts[row] if abusive[row] else without_markup(texts[row])
        yield row, with_letters_joined(text) if spaced[row] else text


def _holds_spaced_letters(words: Words) -> Mask:
    """Mark the texts with four lone letters in a row."""
    found = np.zeros(len(words.firsts), np.bool_)
    runs = (words.starts[3:] - words.starts[:-3] == 6).nonzero()[0]
    first, last = words.firsts.searchsorted([runs, runs + 3], side="right") - 1
    found[first[first == last]] = True  # A run must not reach into the next text.
    return found
