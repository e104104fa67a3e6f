"""Whether a text is English, foreign or both, from the odds of its words.

A text is foreign if its words add up to enough, or if some unbroken stretch of them adds up to much
more. One that comes near either limit, or that holds two languages, is given an alternative.
"""

import re
from collections.abc import Sequence

import numpy as np

from comity.scoring.arrays import Mask
from comity.scoring.text.language_evidence import Evidence, Odds, weigh
from comity.scoring.text.language_names import name_languages
from comity.scoring.text.language_table import LanguageTable
from comity.scoring.text.language_words import (
    DIGIT,
    FIRST_LATIN,
    FIRST_NON_LATIN,
    Words,
    holds,
    split_words,
)

FOREIGN_TEXT = 45
"""One long foreign word alone, or two short ones."""
_FOREIGN_STRETCH = 90
"""More than a name, a borrowed phrase or a greeting adds up to."""
_ENGLISH_PER_QUOTE, _LONGEST_QUOTE = 4, 500
"""The more English a text has, the longer the titles and quotations in it, up to a sentence."""
DOUBTFUL_TEXT, _DOUBTFUL_STRETCH = 15, 70
"""From here on, text that is named English may be foreign, in whole or in part."""
_SURE_TEXT, _ENGLISH_STRETCH = 100, 40
"""Foreign text may be English if it adds up to less, or has a stretch that is this English."""
# Each pattern starts with a literal, which is searched for far faster than a choice would be.
_NOT_WORDS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"</?[a-zA-Z]\w{0,9}(?: [\w-]++=[^\s<>]*+)*+ ?/?>",
        r"\[/?(?:[a-z]|quote|url|img|code|color|size|spoiler)(?:=[^\s\[\]]*+)?\]",
        r"&#?\w{2,8};",
        r"https?://[!#-;=?-~]+",
        r"www\.[!#-;=?-~]+",
        r"@\w+",
    )
]
_SPACED_LETTERS = re.compile(r"(?<![^\W_])[^\W_]([\W_])(?:[^\W_]\1){2,}[^\W_](?![^\W_])")


def without_markup(text: str) -> str:
    """Return a text less its tags, links and handles, which say nothing of its language."""
    for pattern in _NOT_WORDS:
        text = pattern.sub(" ", text)
    return text


def with_letters_joined(text: str) -> str:
    """Turn "d u m m" and "d.u.m.m" into "dumm"."""
    return _SPACED_LETTERS.sub(lambda letters: letters[0][::2], text)


def decide(texts: Sequence[str], table: LanguageTable) -> list[tuple[str, str | None]]:
    """Weigh the words of each text, and return its language and its alternative."""
    words = split_words(texts, table.alphabet)
    evidence = weigh(words, table)
    total = np.add.reduceat(evidence.odds, words.firsts)
    sums = running_sums(evidence.odds, words)
    # For each word, the sum of the most foreign stretch that runs through it.
    stretches = np.maximum.accumulate(sums[::-1])[::-1] - np.minimum.accumulate(sums)
    best = np.maximum.reduceat(stretches, words.firsts)
    # Nobody writes in another script by a slip of the finger, so any sum will do there.
    other_script = np.add.reduceat(evidence.other_script, words.firsts, dtype=np.intp)
    mostly = 2 * other_script >= np.add.reduceat(evidence.odds != 0, words.firsts, dtype=np.intp)
    abusive = np.logical_or.reduceat(evidence.abusive, words.firsts)
    foreign = (total >= FOREIGN_TEXT) | (mostly & (total > 0))
    foreign |= best >= stretch_limit(total, abusive)
    suspect = foreign | (total >= DOUBTFUL_TEXT) | (best >= _DOUBTFUL_STRETCH)
    suspect |= _holds_foreign_sentence(words, evidence)
    if not suspect.any():
        return [("en", None)] * len(texts)
    text_of = evidence.text_of
    telling = (2 * stretches >= best[text_of]) & (evidence.odds >= 0) | evidence.abusive
    names, nearest = name_languages(words, evidence, suspect[text_of] & telling, table)
    mixed = (total < _SURE_TEXT) | _holds_english(words, evidence, other_script > 0)
    return [
        (name, "en" if is_mixed else None)
        if is_foreign and name != "und"
        else ("und" if is_foreign else "en", near or None)
        for name, near, is_foreign, is_mixed in zip(names, nearest, foreign, mixed, strict=True)
    ]


def stretch_limit(total: Odds, abusive: Mask) -> Odds:
    """Return what a stretch must add up to. No amount of English excuses one beside abuse."""
    english = np.maximum(-total, 0) * ~abusive
    limit: Odds = np.minimum(_FOREIGN_STRETCH + english // _ENGLISH_PER_QUOTE, _LONGEST_QUOTE)
    return limit


def running_sums(odds: Odds, words: Words) -> Odds:
    """Add up the odds, with a fall at the start of each text that no stretch can make up."""
    steps = odds.copy()
    steps[words.firsts] = -(2**40)
    return steps.cumsum()


def _holds_foreign_sentence(words: Words, evidence: Evidence) -> Mask:
    """Mark the texts with a sentence of several foreign words that would be foreign on its own."""
    opens = evidence.opens_sentence.copy()
    opens[words.firsts] = True
    starts = opens.nonzero()[0]
    several = np.add.reduceat(evidence.odds > 0, starts, dtype=np.intp) > 1
    foreign = several & (np.add.reduceat(evidence.odds, starts) >= FOREIGN_TEXT)
    return np.bincount(evidence.text_of[starts], foreign) > 0


def _holds_english(words: Words, evidence: Evidence, has_other_script: Mask) -> Mask:
    """Mark the texts with a stretch of English, or with a word that may be English in disguise."""
    sums = running_sums(-evidence.odds, words)
    english = sums - np.minimum.accumulate(sums) >= _ENGLISH_STRETCH
    latin = holds(words, (words.spelling >= FIRST_LATIN) & (words.spelling < FIRST_NON_LATIN))
    odd = holds(words, words.spelling == DIGIT) | has_other_script[evidence.text_of]
    found: Mask = np.logical_or.reduceat(english | latin & odd & (words.lengths > 2), words.firsts)
    return found
