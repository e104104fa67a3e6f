"""How strongly each word of a doubtful text suggests a language other than English."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices, Mask
from comity.scoring.text.language_table import UNKNOWN, LanguageTable
from comity.scoring.text.language_words import (
    AFFIX,
    FIRST_NON_LATIN,
    FIRST_UNSPACED,
    SPACE,
    TEXT_START,
    Keys,
    Words,
    affix_keys,
    holds,
    word_keys,
)

Odds = NDArray[np.int64]

WORD_ODDS = 50
"""The most that an ordinary word counts, either way."""
ABUSE_ODDS = 80
"""A foreign word of abuse counts for more, since to miss it costs most."""
_UNKNOWN_WORD = 4
_UNKNOWN_RUN = 16
"""Three unknown words out of four are less likely slips than a language that the table lacks."""
_ACCENT = 25
_NAME_DIVISOR = 4
_ENDS_SENTENCE = np.isin(np.arange(256), list(map(ord, ".!?\n¡¿")))


@dataclass(frozen=True)
class Evidence:
    """What is known of each word of a batch."""

    odds: Odds
    other_script: Mask
    """Whether it is written in another script, and is no English word in disguise."""
    abusive: Mask
    opens_sentence: Mask
    rows: NDArray[np.int32]
    """(2, words): the word's row in the table, or else the rows of its two affixes."""
    text_of: Indices


def weigh(words: Words, table: LanguageTable) -> Evidence:
    """Look each word up, and judge an unknown one by its affixes, its accents or its script."""
    keys = word_keys(words.spelling, words.starts, words.lengths, table.multiplier)
    rows = np.zeros((2, len(keys)), np.int32)
    rows[0] = table.find(keys)
    unknown = rows[0] == UNKNOWN
    # The affixes of "sooooo" are no language's.
    same = words.spelling[1:] == words.spelling[:-1]
    stretched = holds(words, same[1:] & same[:-1] & (words.spelling[2:] != SPACE))
    long = (unknown & (words.lengths > AFFIX) & ~stretched).nonzero()[0]
    if long.size:
        affixes = affix_keys(
            words.spelling, words.starts[long], words.lengths[long], table.multiplier
        )
        rows[:, long] = table.find(affixes.ravel()).reshape(2, -1)
    odds = table.odds.take(rows).sum(axis=0, dtype=np.int64)
    abusive = odds == ABUSE_ODDS
    odds[long] += _UNKNOWN_WORD
    text_of = (words.spelling.take(words.starts) == TEXT_START).cumsum() - 1
    first, third = long[:-2], long[2:]
    in_run = (third - first <= 3) & (text_of[first] == text_of[third]) & (odds[third] > 0)
    odds[third[in_run]] += _UNKNOWN_RUN

    other_script = holds(words, words.spelling >= FIRST_NON_LATIN)
    # Accents on an English word are a disguise. On any other they are a sign of its language.
    accented = holds(words, _is_accented(words)) & (odds >= 0)
    odds = np.minimum(odds + _ACCENT * accented, np.where(abusive, ABUSE_ODDS, WORD_ODDS))
    strange = (unknown & other_script).nonzero()[0]
    if strange.size:
        odds[strange] = _by_letters(words, strange, table)

    ends = _ENDS_SENTENCE.take(words.characters, mode="clip") | (words.spelling == TEXT_START)
    opens_sentence = np.append(True, holds(words, ends)[:-1])
    odds[_likely_names(words, (odds > 0) & ~abusive & ~opens_sentence)] //= _NAME_DIVISOR
    odds[_repeats(keys, odds > 0, text_of)] = 0
    return Evidence(odds, other_script & (odds > 0), abusive, opens_sentence, rows, text_of)


def _is_accented(words: Words) -> Mask:
    """Mark the letters of Unicode's two main blocks of accented Latin."""
    accented: Mask = (words.characters - 0xC0 < 0x180 - 0xC0) & (words.spelling != SPACE)
    return accented


def _by_letters(words: Words, chosen: Indices, table: LanguageTable) -> Odds:
    """Return the odds of unknown words that have letters of another script."""
    starts, lengths = words.starts[chosen], words.lengths[chosen]
    places = (words.spelling >= FIRST_NON_LATIN).nonzero()[0]
    letters = words.spelling[places]
    first, last = places.searchsorted(starts), places.searchsorted(starts + lengths)
    sums = np.concatenate([[0], table.letter_odds.take(letters).cumsum(dtype=np.int64)])
    odds: Odds = sums[last] - sums[first]
    # A run of Chinese may be a sentence. In an alphabet it is one word, and may be a disguise.
    spaced = letters[first] < FIRST_UNSPACED
    mostly_latin = 2 * (last - first) <= lengths
    odds = np.where(spaced, np.minimum(odds, WORD_ODDS) * (~mostly_latin & (lengths > 1)), odds)
    as_latin = words.spelling.copy()
    as_latin[places] = table.look_alikes.take(words.characters[places], mode="clip")
    disguised = table.odds.take(table.find(word_keys(as_latin, starts, lengths, table.multiplier)))
    return np.where(disguised < 0, disguised, odds)


def _likely_names(words: Words, candidates: Mask) -> Indices:
    """Find the candidates that are capitalised."""
    found = candidates.nonzero()[0]
    first, second = words.characters[words.starts[found] + np.arange(2)[:, None]].view("<U1")
    names: Indices = found[np.strings.isupper(first) & np.strings.islower(second)]
    return names


def _repeats(keys: Keys, candidates: Mask, text_of: Indices) -> Indices:
    """Find the candidates that their text has used before: "la la la" is not Spanish."""
    found = candidates.nonzero()[0]
    # Sorted by key and then by place, each word's uses lie together and in order.
    ordered = np.sort(keys[found].astype(np.int64) << 32 | found)
    places = ordered & 0xFFFFFFFF
    pairs = ordered - places + text_of[places]
    repeats: Indices = places[1:][pairs[1:] == pairs[:-1]]
    return repeats
