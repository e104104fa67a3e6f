"""Correcting misspelt and disguised words: each becomes the known words most likely meant."""

import re
from collections.abc import Iterator
from functools import cached_property

from comity.scoring.text.candidates import CandidateFinder
from comity.scoring.text.costs import SpellingCosts
from comity.scoring.text.draft import Draft
from comity.scoring.text.words import Candidate, WordModel

# A word, with any marks that may be part of a disguise. A longer run is taken in stretches.
_WORD = re.compile(r"[A-Za-z0-9*#%@$!|(+^&_.,'/~-]{1,64}")
_PART = re.compile(r"([a-z0-9]+(?:'(?:s|m|d|re|ve|ll|t)\b)?)", re.IGNORECASE | re.ASCII)
_EDGES = re.compile(r"([^a-z0-9]*)(.*[a-z0-9]|)([^a-z0-9]*)")
_MAY_BE_LETTERS = re.compile(r"[*#%@$|+^0-9]|[!(]\w")
_PRODUCT_OR_PATTERN = re.compile(r"[a-z]\*[a-z]|.*\*[./].*|.*[./]\*.*")  # "c*d", "*.c", "a/*".
_CODE = re.compile(r"[a-z]+\d\d+")  # A road or a model, such as "A55".
_PUNCTUATION = ".,'!/~-"
_OPENING, _CLOSING = '"[', '.,!?:;")]'
_LONGEST = 16
_CACHE_SIZE = 100_000


class Speller:
    """Gives known words their usual spelling, and replaces the rest with their best candidate.

    An unknown word stays as it is unless a candidate is likelier than its being a name. The
    result is in lower case.
    """

    def __init__(self, words: WordModel, costs: SpellingCosts) -> None:
        self._words, self._costs = words, costs
        self._cache: dict[str, str] = {}

    @cached_property
    def _finder(self) -> CandidateFinder:
        return CandidateFinder(self._words, self._costs)

    def correct(self, text: str) -> str:
        """Return normalised text with its spelling corrected."""
        cached = self._cache.get
        return " ".join([cached(chunk) or self._correct_chunk(chunk) for chunk in text.split(" ")])

    def correct_draft(self, draft: Draft) -> None:
        """Do as `correct` does, a word at a time, so that each keeps its origin."""
        draft.replace(_WORD, lambda word: self.correct(word[0]))

    def _correct_chunk(self, chunk: str) -> str:
        """Correct what lies between two spaces."""
        lower = chunk.lower()
        bare = lower.lstrip(_OPENING).rstrip(_CLOSING)
        if len(chunk) > 32:  # Too rare to be worth its room in the cache.
            return _WORD.sub(lambda word: self._correct_word(word[0]), chunk)
        if bare.isalnum() and bare in self._words.known and bare not in self._words.misspellings:
            corrected = lower
        else:
            corrected = _WORD.sub(lambda word: self._correct_word(word[0]), chunk)
        if len(self._cache) >= _CACHE_SIZE:
            self._cache.clear()
        self._cache[chunk] = corrected
        return corrected

    def _correct_word(self, written: str) -> str:
        """Read the marks as punctuation around words, or as part of one, whichever is likelier."""
        costs = self._costs
        pieces = _PART.split(written)
        parts = [self._best_reading(part) for part in pieces[1::2]]
        pieces[1::2] = [words for _, words in parts]
        apart, written = "".join(pieces), written.lower()
        if not parts or (len(parts) == 1 and not pieces[0] and not pieces[2].rstrip(_PUNCTUATION)):
            return apart
        ordinary = all(chance > -costs.ordinary_word and len(part) > 2 for chance, part in parts)
        if ordinary and not _MAY_BE_LETTERS.search(written):
            return apart
        before, core, after = _EDGES.fullmatch(written).groups()  # type: ignore[union-attr]
        if costs.benefit_of_doubt and "*" in written and self._stars_are_signs(before, core, after):
            return apart
        # Stars are seldom punctuation, unless they come in a pair or start a line of a list.
        stars = "*" in core or ("*" in after and "*" not in before)
        chance = sum(chance for chance, _ in parts) - costs.punctuation * (len(parts) - 1)
        as_punctuation = chance - costs.stars_as_punctuation * stars, apart
        return max([as_punctuation, *self._as_one_word(before, core, after)])[1]

    def _stars_are_signs(self, before: str, core: str, after: str) -> bool:
        """Say whether stars are a footnote mark, a pointer, a product or a file pattern."""
        if _PRODUCT_OR_PATTERN.fullmatch(before + core + after.rstrip(_PUNCTUATION)):
            return True
        ordinary = (
            self._words.used.get(core, -self._costs.unrated_word) > -self._costs.ordinary_word
        )
        return ordinary and (after.count("*") < 2 or "*" in before)

    def _as_one_word(self, before: str, core: str, after: str) -> Iterator[Candidate]:
        """Yield the readings in which the marks inside a word, and some beside it, are letters."""
        for head in {"", before[-1:].strip(_PUNCTUATION.replace("!", ""))}:
            for tail in {"", after.rstrip(_PUNCTUATION)}:
                word = head + core + tail
                if len(word) <= _LONGEST and not _PART.fullmatch(word):
                    ends = before.removesuffix(head), after.removeprefix(tail)
                    for chance, candidate in self._finder.candidates(word):
                        yield chance, candidate.join(ends)

    def _best_reading(self, part: str) -> Candidate:
        """Return the likeliest reading of letters and digits, with any ending such as "'s"."""
        costs, words = self._costs, self._words
        word, quote, ending = part.lower().partition("'")
        acronym = len(word) <= costs.longest_acronym and part[: len(word)].isupper()
        if word.isdigit() or ending == "t" or (acronym and _CODE.fullmatch(word)):
            return -costs.new_word - len(word), word + quote + ending
        if word in words.known:
            usual = words.misspellings.get(word, word)
            return words.used.get(word, -costs.unrated_word), usual + quote + ending
        readings = [words.as_new_word(word)]
        if not (word.isalpha() and (acronym or len(word) < costs.shortest_corrected)):
            name = costs.capitalised * (word.isalpha() and part[: len(word)].istitle())
            chance, joined = words.as_joined_words(word)
            # A name may be two words by chance, as "Penistone" is, but seldom more.
            readings.append((chance - name / 2 * (joined.count(" ") == 1), joined))
            if len(word) <= _LONGEST:
                readings += [
                    (chance - name, each) for chance, each in self._finder.candidates(word)
                ]
        chance, best = max(readings)
        return chance, best + quote + ending
