"""Mending misspelt and disguised words: each becomes the known words most likely meant."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache, partial

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text.costs import SpellingCosts
from comity.scoring.text.guesses import Guess, Guesser

# A word, with any marks that may be part of a disguise. A longer run is taken in stretches.
_WORD = re.compile(r"[a-z0-9*#%@$!|(+^&_.,'/~-]{1,64}")
_PART = re.compile(r"[a-z0-9]+(?:'(?:s|m|d|re|ve|ll|t)\b)?")
_EDGES = re.compile(r"([^a-z0-9]*)(.*?)([^a-z0-9]*)")
_PRONOUNCEABLE = re.compile(r"[a-z]+[aeiouy][a-z]*")
_TELLING = re.compile(r"[*#%@$|+^0-9]|[!(]\w")  # Marks that may stand for letters.
_PUNCTUATION = ".,'!/~-"
_LONGEST = 16


class Speller:
    """Gives known words their usual `spellings`, and guesses at the rest; see `Guesser`.

    A new word stays as it is unless a guess is likelier than its being a name.
    """

    def __init__(
        self,
        spellings: Mapping[str, str],
        used: Mapping[str, float],
        disguised: Mapping[str, float],
        costs: SpellingCosts,
    ) -> None:
        self._costs = costs
        self._spellings, self._used = spellings, used
        self._guesser = cache(partial(Guesser, used, disguised, costs))  # Built when first needed.
        self._mended = lru_cache(maxsize=50_000)(self._mend_word)

    def mend(self, text: str) -> str:
        """Return normalised text with its words mended."""
        usual = self._spellings.get
        return " ".join([usual(chunk) or self._mend_chunk(chunk) for chunk in text.split(" ")])

    def mend_with_origin(self, text: str, origin: Indices) -> tuple[str, Indices]:
        """Return `mend(text)`, with `origin` stretched to fit it."""
        places, done = [], 0
        for word in _WORD.finditer(text):
            if len(mended := self._mended(word[0])) != len(word[0]):
                inside = np.linspace(word.start(), word.end() - 1, len(mended)).round()
                places += [np.arange(done, word.start()), inside.astype(np.intp)]
                done = word.end()
        places.append(np.arange(done, len(text)))
        return self._mend_chunk(text), origin[np.concatenate(places)]

    def _mend_chunk(self, chunk: str) -> str:
        return _WORD.sub(lambda word: self._mended(word[0]), chunk)

    def _mend_word(self, written: str) -> str:
        """Read the marks as punctuation around words, or as part of one, whichever is likelier."""
        parts = [self._read(part) for part in _PART.findall(written)]
        mended = (part for _, part in parts)
        apart = _PART.sub(lambda _: next(mended), written)
        ordinary = all(
            chance > -self._costs.ordinary_word and len(part) > 2 for chance, part in parts
        )
        if ordinary and not _TELLING.search(written):
            return apart
        before, core, after = _EDGES.fullmatch(written).groups()  # type: ignore[union-attr]
        # Stars are seldom punctuation, unless they come in a pair or start a line of a list.
        stars = "*" in core or ("*" in after and "*" not in before)
        chance = sum(chance for chance, _ in parts) - self._costs.punctuation * (len(parts) - 1)
        readings = [(chance - self._costs.stars_as_punctuation * stars, apart)]
        for head in {"", before[-1:].strip(_PUNCTUATION.replace("!", ""))}:
            for tail in {"", after.rstrip(_PUNCTUATION)}:
                word = head + core + tail
                if core and len(word) <= _LONGEST and not _PART.fullmatch(word):
                    ends = before.removesuffix(head), after.removeprefix(tail)
                    readings += [
                        (c, guess.join(ends)) for c, guess in self._guesser().guesses(word)
                    ]
        return max(readings)[1]

    def _read(self, part: str) -> Guess:
        word, quote, ending = part.partition("'")
        if word.isdigit() or ending == "t":
            return -self._costs.new_word - len(word), part
        if usual := self._spellings.get(word):
            return self._used.get(word, -self._costs.unrated_word), usual + quote + ending
        letter = (
            self._costs.new_letter
            if _PRONOUNCEABLE.fullmatch(word)
            else self._costs.unpronounceable_letter
        )
        options = [(-self._costs.new_word - letter * len(word), word), self._divided(word)]
        chance, guess = max(
            *options, *(self._guesser().guesses(word) if len(word) <= _LONGEST else ())
        )
        return chance, guess + quote + ending

    def _divided(self, written: str) -> Guess:
        """Return the likeliest reading as words run together."""
        known = self._guesser().slipped
        best: list[Guess] = [(self._costs.missing_space - self._costs.joined_words, "")]
        for end in range(1, len(written) + 1):
            options = [
                (
                    best[start][0] + known[word] - self._costs.missing_space,
                    f"{best[start][1]} {word}",
                )
                for start in range(max(end - 12, 0), end)
                if (word := written[start:end]) in known
            ]
            best.append(max(options, default=(-np.inf, "")))
        return best[-1][0], best[-1][1].lstrip()
