"""Which language a foreign text is in, by naive Bayes over its words, affixes and letters."""

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices, Mask
from comity.scoring.text.language_evidence import Evidence
from comity.scoring.text.language_table import LanguageTable
from comity.scoring.text.language_words import FIRST_UNSPACED, LONGEST_WORD, Words

_MOST_WORDS = 20
_UNLISTED_LATIN, _UNLISTED_OTHER = 34, 10
"""What a word gains a language that the table lacks, by its script. It wins if few are known."""


def name_languages(
    words: Words, evidence: Evidence, telling: Mask, table: LanguageTable
) -> tuple[list[str], list[str]]:
    """Return the language that best fits the first `telling` words of each text.

    The second list has the best of the languages that have a code, or "" if none fits at all.
    """
    so_far = telling.cumsum()
    chosen = (telling & (so_far - so_far[words.firsts][evidence.text_of] <= _MOST_WORDS)).nonzero()[
        0
    ]
    text_of, lengths = evidence.text_of[chosen], np.minimum(words.lengths[chosen], LONGEST_WORD)
    characters = words.characters[_ranges(words.starts[chosen], lengths)]
    letters = table.letter_rows.take(characters, mode="clip")
    rows = np.concatenate([*evidence.rows[:, chosen], letters])
    texts = np.concatenate([text_of, text_of, text_of.repeat(lengths)])
    scores = _total_gains(texts, rows, len(words.firsts), table)
    spaced = words.spelling[words.starts[chosen]] < FIRST_UNSPACED
    unlisted = np.where(evidence.other_script[chosen], _UNLISTED_OTHER, _UNLISTED_LATIN)
    unlisted *= spaced & (evidence.odds[chosen] > 0)
    scores[:, 0] += np.bincount(text_of, unlisted, len(scores))
    scores += table.priors * (scores > 0)
    coded = scores * (table.names != "und")
    nearest = np.where(coded.any(axis=1), table.names[coded.argmax(axis=1)], "")
    return table.names[scores.argmax(axis=1)].tolist(), nearest.tolist()


def _total_gains(
    texts: Indices, rows: NDArray[np.int32], count: int, table: LanguageTable
) -> NDArray[np.float64]:
    """Add the gains of each row to its text, and return (texts, languages)."""
    pairs, repeats = np.unique((texts << 32 | rows)[rows > 0], return_counts=True)
    texts, distinct = pairs >> 32, pairs & 0xFFFFFFFF
    gains, width = table.gains, len(table.names)
    counts = gains.counts[distinct].astype(np.intp)
    entries = _ranges(gains.starts[distinct], counts)
    cells = (texts * width).repeat(counts) + gains.languages[entries]
    # A letter that has been seen before says less each time.
    weights = gains.values[entries] * np.sqrt(repeats).repeat(counts)
    return np.bincount(cells, weights, count * width).astype(np.float64).reshape(count, width)


def _ranges(starts: Indices, lengths: Indices) -> Indices:
    """Return `range(start, start + length)` for each pair, joined."""
    offsets = (starts - lengths.cumsum() + lengths).repeat(lengths)
    ranges: Indices = offsets + np.arange(len(offsets))
    return ranges
