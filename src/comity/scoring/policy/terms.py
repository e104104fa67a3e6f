"""Finding many words and phrases in many texts, through disguise."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick

from comity.scoring.policy.disguises import is_term
from comity.scoring.policy.letters import (
    Kind,
    kind,
    shape,
    simplified_origin,
    simplify,
    without_symbols,
)
from comity.scoring.policy.skeletons import SEPARATOR, Skeleton

_STARRED_WORD = re.compile(r"(?<![^\W_])[^\W_]++(?:[*#]++[^\W_]++)+")


class Match(NamedTuple):
    start: int
    end: int
    term: str
    """As the policy gives it."""


class TermIndex:
    """One Aho-Corasick search finds the candidates, so the number of terms hardly matters.

    A `strict` index undoes only the disguises that cannot be another word.
    """

    def __init__(self, terms: Sequence[str], *, strict: bool) -> None:
        self.strict = strict
        self._given = {_spelt(term): term for term in reversed(terms)}
        # A skeleton would lose the emoji of "🖕" or the sign of "c#", so these are sought as such.
        self._literal = [t for t in self._given if Kind.GAP in (kind(t[0]), kind(t[-1]))]
        words = sorted(self._given.keys() - self._literal)
        by_skeleton = defaultdict(list)
        for skeleton, word in zip(Skeleton(words).text.split(SEPARATOR)[1:-1], words, strict=True):
            by_skeleton[skeleton].append(word)
        self._words = list(by_skeleton.values())
        self._search, self._literal_search = AhoCorasick(by_skeleton), AhoCorasick(self._literal)

    def find(self, texts: Sequence[str]) -> dict[int, list[Match]]:
        """Return the matches, in order, for the number of each text that has any."""
        simple = list(map(simplify, texts))
        readings = list(enumerate(simple))
        if not self.strict:
            # Other ways to read a text, each of the same length: "gold|seller", "g*ldseller".
            for reread in (without_symbols, self._without_stars):
                others = zip(map(reread, simple), simple, strict=True)
                readings += [(row, new) for row, (new, old) in enumerate(others) if new != old]
        offsets = np.cumsum([1, *(len(text) + 1 for _, text in readings)])
        found = defaultdict(set)
        for start, end, term in self._matches(Skeleton([text for _, text in readings])):
            reading = int(offsets.searchsorted(start, "right")) - 1
            offset = int(offsets[reading])
            found[readings[reading][0]].add(Match(start - offset, end - offset, self._given[term]))
        return {row: _as_given(texts[row], sorted(matches)) for row, matches in found.items()}

    def _matches(self, skeleton: Skeleton) -> Iterator[Match]:
        text = skeleton.joined
        if candidates := self._search.find_matches_as_indexes(skeleton.text, overlapping=True):
            found = np.fromiter(chain.from_iterable(candidates), np.intp).reshape(-1, 3)
            for number, *runs in found[skeleton.plausible(found)].tolist():
                for term in self._words[number]:
                    for start, end in skeleton.stretches(*runs):
                        if is_term(term, text, start, end, strict=self.strict):
                            yield Match(start, end, term)
                            break
        if self._literal:
            valid = text.encode(errors="replace").decode()  # The search refuses lone surrogates.
            for number, start, end in self._literal_search.find_matches_as_indexes(valid, True):
                if is_term(self._literal[number], text, start, end, strict=self.strict):
                    yield Match(start, end, self._literal[number])

    def _without_stars(self, text: str) -> str:
        """Fill in each word like "f**k" with a word of the terms that fits it, if any does."""

        def filled(found: re.Match[str]) -> str:
            shown = [(place, shape(c)) for place, c in enumerate(found[0]) if c not in "*#"]
            if 2 * len(shown) >= len(found[0]):
                for word in self._by_outline.get(_outline(found[0]), ()):
                    if all(shape(word[place]) == wanted for place, wanted in shown):
                        return word
            return found[0]

        return _STARRED_WORD.sub(filled, text) if "*" in text or "#" in text else text

    @cached_property
    def _by_outline(self) -> dict[tuple[str, str, int], list[str]]:
        words = defaultdict(list)
        # Terms of one word come first, since the words of a phrase do not match alone.
        terms = sorted(map(str.split, self._given), key=len)
        for word in dict.fromkeys(chain.from_iterable(terms)):
            words[_outline(word)].append(word)
        return words


def _outline(word: str) -> tuple[str, str, int]:
    return shape(word[0]), shape(word[-1]), len(word)


def _spelt(term: str) -> str:
    """Return a term simplified, with single spaces and no closing punctuation."""
    simple = " ".join(simplify(term).split())
    return simple.rstrip(".,!?。 ") or simple


def _as_given(text: str, matches: list[Match]) -> list[Match]:
    """Move matches from the simplified text to the text itself."""
    if text.isascii() and text.isprintable():
        return matches
    origin, moved = simplified_origin(text).tolist(), []
    for start, end, term in matches:
        stop = origin[end - 1] + 1
        while stop < len(text) and not text[stop].isascii() and _clings(text[stop]):
            stop += 1
        moved.append(Match(origin[start], stop, term))
    return moved


def _clings(character: str) -> bool:
    """Whether a character is part of the one before it, as an accent or a skin tone is."""
    return all(kind(c) == Kind.ACCENT for c in simplify(character))
