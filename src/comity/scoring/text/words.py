"""What the text steps ask of a lexicon: whether a word is known, how likely, and how abusive."""

from functools import cached_property, lru_cache
from math import inf

import numpy as np
from ahocorasick_rs import AhoCorasick

from comity.scoring.text.costs import SplittingCosts
from comity.scoring.text.lexicon import UNKNOWN, Lexicon
from comity.scoring.text.word_lists import HOSTILE, PERSONAL, PHRASES, SECOND_PERSON

Candidate = tuple[float, str]
"""The log-probability of meaning some words and writing them so, and those words."""

DIGITS_AS_LETTERS = str.maketrans("0123456789", "oizeasgtbg")
_LONGEST_PART = 12


class WordModel:
    """A unigram model of English over a lexicon's lower-case words."""

    def __init__(self, lexicon: Lexicon, costs: SplittingCosts) -> None:
        self._costs = costs
        self.known, self.misspellings = lexicon.row_of, lexicon.misspellings
        self.used, self.disguised = lexicon.log_probabilities
        self.abusive = HOSTILE.intersection(self.disguised) | {
            word
            for word, chance in self.disguised.items()
            if chance - self.used[word] > costs.abusive_lift
        }
        """The words that abuse holds far more often than other text does, rude or not."""
        self.telling = self.abusive | SECOND_PERSON
        """The words that make a name, a link or a run of letters worth a closer look."""
        self.split_if_telling = lru_cache(maxsize=20_000)(self._split_if_telling)

    @cached_property
    def mistyped(self) -> dict[str, float]:
        """The log-probability of each word being meant by a slip, which may be a disguise."""
        return {word: (self.used[word] + chance) / 2 for word, chance in self.disguised.items()}

    @cached_property
    def _parts(self) -> dict[str, Candidate | None]:
        """The words and phrases that may be joined, by their letters. Their prefixes give None."""
        parts = {w: (chance, w) for w, chance in self.mistyped.items() if len(w) <= _LONGEST_PART}
        if (cost := self._costs.phrase) is not None:
            for phrase in PHRASES:
                letters = phrase.replace(" ", "")
                parts[letters] = max((-cost, phrase), parts.get(letters, (-inf, "")))
        for word in PERSONAL.intersection(parts):
            parts[word] = parts[word][0] + self._costs.personal_word, word
        prefixes = {letters[:end] for letters in parts for end in range(1, len(letters))}
        return dict.fromkeys(prefixes) | parts

    @cached_property
    def telling_parts(self) -> list[str]:
        """The telling words worth seeking inside others: not "u", nor an ending such as "ion"."""
        everything, most = " ".join(self.used), max(len(self.used) // 100, 10)
        sought = (word for word in sorted(self.telling) if len(word) > 2)
        return [word for word in sought if len(word) > 4 or everything.count(word) <= most]

    @cached_property
    def _telling_search(self) -> AhoCorasick:
        return AhoCorasick(self.telling_parts)

    def longest_telling(self, letters: str) -> int:
        """Return the length of the longest telling word inside `letters`, or 0."""
        found = self._telling_search.find_matches_as_strings(letters, overlapping=True)
        return max(map(len, found)) if found else 0

    def as_new_word(self, written: str) -> Candidate:
        """Return the reading as a word that the lexicon lacks, such as a name."""
        costs = self._costs
        pronounceable = written.isalpha() and not {*written[1:]}.isdisjoint("aeiouy")
        letter = costs.new_letter if pronounceable else costs.unpronounceable_letter
        return -costs.new_word - letter * len(written), written

    def as_joined_words(self, written: str) -> Candidate:
        """Return the likeliest reading as known words with no spaces, by Viterbi's algorithm."""
        parts, space = self._parts, self._costs.missing_space
        best = {0: (space - self._costs.joined_words, "")}  # By the letters that it covers.
        for start in range(len(written)):
            if start not in best:
                continue
            chance, words = best[start]
            for end in range(start + 1, len(written) + 1):
                if (letters := written[start:end]) not in parts:
                    break
                if part := parts[letters]:
                    candidate = chance + part[0] - space, f"{words} {part[1]}"
                    if end not in best or candidate > best[end]:
                        best[end] = candidate
        chance, words = best.get(len(written), (-inf, ""))
        return chance, words.lstrip()

    def _split_if_telling(self, written: str) -> str:
        """Return a run of letters as the words joined in it, if one of them is telling."""
        if written in self.known or not self.longest_telling(written):
            return written
        words = max(self.as_new_word(written), self.as_joined_words(written))[1]
        return written if self.telling.isdisjoint(words.split()) else words


def splitting_lexicon(lexicon: Lexicon) -> Lexicon:
    """Return the part of a lexicon that a model with no speller and no word table needs.

    Of the unrated words, that is only those which must not be split, such as "cocktails".
    """
    words = WordModel(lexicon, SplittingCosts())
    kept = np.flatnonzero([w in words.used or words.longest_telling(w) > 0 for w in lexicon.words])
    rows = np.full(len(kept), UNKNOWN, np.int32)
    return Lexicon(
        [lexicon.words[index] for index in kept], rows, lexicon.used[kept], lexicon.disguised[kept]
    )
