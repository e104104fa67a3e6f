"""The part of a policy that reads the text itself: denied terms, allowed terms and quotes."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.policy.quotes import find_quotes
from comity.scoring.policy.rules import Policy
from comity.scoring.policy.shown import as_shown, find_as_shown
from comity.scoring.policy.terms import Match, TermIndex

# Given "you're a total ___", a model guesses that the missing word is an insult.
_AWAITS_NOUN = re.compile(r"""\ban? (?:\w+ )?(?:<\w+>|\[\w+\]|[*_~|`"'“])*$""", re.IGNORECASE)
_NEUTRAL_NOUN = "player"


@dataclass
class Findings:
    """What a policy finds in one text. Places are in the text as given."""

    denied: list[Match] = field(default_factory=list)
    allowed: list[Match] = field(default_factory=list)
    quotes: list[tuple[int, int]] = field(default_factory=list)

    def counted(self, text: str) -> str:
        """Return the text that is scored: without its allowed terms and ignored quotes."""
        return "".join(piece for piece, _ in self._pieces(text))

    def counted_origin(self, text: str) -> Indices:
        """Return the index in `text` of each character of `counted(text)`; -1 for those added."""
        return np.concatenate(
            [
                np.full(len(piece), -1) if start is None else start + np.arange(len(piece))
                for piece, start in self._pieces(text)
            ]
        )

    def _pieces(self, text: str) -> list[tuple[str, int | None]]:
        cuts = [(start, end, "\n") for start, end in self.quotes]
        for start, end, _ in self.allowed:
            awaited = _AWAITS_NOUN.search(text, max(start - 30, 0), start)
            cuts.append((start, end, _NEUTRAL_NOUN if awaited else " "))
        pieces: list[tuple[str, int | None]] = []
        done = 0
        for start, end, stand_in in sorted(cuts):
            if start >= done:
                pieces += [(text[done:start], done), (stand_in, None)]
            done = max(done, end)
        return [*pieces, (text[done:], done)]


class Screen:
    """Looks for a policy's terms and quotes in batches of texts."""

    def __init__(self, policy: Policy) -> None:
        self._denied = _index(policy.deny, strict=False) if policy.deny else None
        self._allowed = _index(policy.allow, strict=True) if policy.allow else None
        self._ignores_quotes = policy.quotes == "ignore"

    def apply(self, texts: list[str]) -> tuple[list[str], dict[int, Findings]]:
        """Return the texts to score, and the findings for the number of each text with any."""
        denied: dict[int, list[Match]] = {}
        allowed: dict[int, list[Match]] = {}
        quotes: dict[int, list[tuple[int, int]]] = {}
        shown = as_shown(texts) if self._denied or self._allowed else texts
        if self._allowed:
            allowed = find_as_shown(self._allowed, texts, shown)
        if self._denied:
            # Markup may split a term, or hold one that it does not show, as in a link's address.
            denied = find_as_shown(self._denied, texts, shown)
            marked_up = [row for row, text in enumerate(texts) if text != shown[row]]
            for place, matches in self._denied.find([texts[row] for row in marked_up]).items():
                denied.setdefault(marked_up[place], []).extend(matches)
        if self._ignores_quotes:
            quotes = {row: spans for row, spans in enumerate(map(find_quotes, texts)) if spans}
        counted, findings = texts.copy(), {}
        for row in {*denied, *allowed, *quotes}:
            spared = allowed.get(row, [])
            found = Findings(_not_within(denied.get(row, []), spared), spared, quotes.get(row, []))
            counted[row], findings[row] = found.counted(texts[row]), found
        return counted, findings


@lru_cache(maxsize=4)
def _index(terms: tuple[str, ...], *, strict: bool) -> TermIndex:
    """Index terms once a process, however often a worker unpickles their policy."""
    return TermIndex(terms, strict=strict)


def _not_within(denied: list[Match], allowed: list[Match]) -> list[Match]:
    """Drop the denied terms that are only part of an allowed phrase, as in "Moby Dick"."""
    starts = [match.start for match in allowed]
    # The furthest that the first so many allowed terms reach.
    reach = list(accumulate((match.end for match in allowed), max, initial=-1))
    return [
        match
        for match in denied
        if reach[bisect_right(starts, match.start)] <= match.end
        and reach[bisect_right(starts, match.start - 1)] < match.end
    ]
