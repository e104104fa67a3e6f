"""Finding terms in a comment as its reader sees it, without the markup."""

from collections.abc import Sequence

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.policy.terms import Match, TermIndex
from comity.scoring.text.lexicon import Lexicon
from comity.scoring.text.steps import RemoveMarkup

# The least that a word list can hold, so that terms match the same texts under every model.
_ONE = np.ones(1, np.uint8)
_REMOVE_MARKUP = RemoveMarkup(Lexicon(["a"], np.ones(1, np.int32), _ONE, _ONE))


def as_shown(texts: Sequence[str]) -> list[str]:
    """Return what a reader sees of each text, and then any prose in its markup, as in `alt`."""
    return _REMOVE_MARKUP.apply(texts)


def shown_origin(text: str) -> Indices:
    """Return the index in `text` of each character that `as_shown` gives."""
    return _REMOVE_MARKUP.apply_with_origin(text)[1]


def find_as_shown(
    index: TermIndex, texts: Sequence[str], shown: Sequence[str]
) -> dict[int, list[Match]]:
    """Return the matches in `shown`, for each text that has any, with their places in `texts`."""
    found = index.find(shown)
    for row, matches in found.items():
        if shown[row] != texts[row]:
            found[row] = _as_given(texts[row], matches, alone=index.strict)
    return {row: matches for row, matches in found.items() if matches}


def _as_given(text: str, matches: list[Match], *, alone: bool) -> list[Match]:
    """Move matches to the text as given. If `alone`, drop those that enclose other prose."""
    origin = shown_origin(text)
    places, ordered, moved = origin.tolist(), np.unique(origin), []
    for start, end, term in matches:
        own = set(places[start:end])
        first, stop = min(own), max(own) + 1
        if not alone or ordered.searchsorted(stop) - ordered.searchsorted(first) == len(own):
            moved.append(Match(first, stop, term))
    return sorted(moved)
