"""Choosing the languages in which to read each text. Of two, the worse score counts."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from comity.scoring.text.language import Detection, detect

_SHORT, _LONG = 120, 400
_BETWEEN_SENTENCES = re.compile(r"[.!?]\s|\n")


class Route(NamedTuple):
    language: str
    in_doubt: bool = False
    """Whether the text is mostly in some other language."""


OWN = Route("")
"""Stands for the model's own scorer, which reads whatever has no scorer for its language."""
Reading = tuple[int, int, int]
"""A text's row in the batch, and the start and end of a stretch of it."""


def readings(
    texts: Sequence[str], found: Detection, routed: Container[str], hint: str | None = None
) -> dict[Route, list[Reading]]:
    """Return what to read, by language. `routed` holds those that have a scorer of their own.

    A `hint` may be wrong too. If it is routed, it settles doubt, but sure English is still read as
    English. Any other hint changes nothing, since the model's own scorer knows no other language.
    """
    chosen: dict[Route, list[Reading]] = defaultdict(list)
    for row, (text, named, other) in enumerate(
        zip(texts, found.languages, found.alternatives, strict=True)
    ):
        if hint is not None and hint in routed:
            named, other = hint, "en" if (named, other) == ("en", None) else None
        whole = [(row, 0, len(text))]
        if named not in routed:
            chosen[OWN] += whole
            if other is not None and other in routed:
                chosen[Route(other, in_doubt=True)] += (
                    _foreign_parts(row, text, of_english=True) if named == "en" else whole
                )
        elif other is None:
            chosen[Route(named)] += whole
        else:
            chosen[OWN] += whole
            parts = _foreign_parts(row, text, of_english=False)
            chosen[Route(named, in_doubt=parts != whole)] += parts
    return chosen


def _foreign_parts(row: int, text: str, *, of_english: bool) -> list[Reading]:
    """Return the doubtful sentences of a text that is mostly English, since the rest would cost
    time and dilute them. A short or mostly foreign text is read whole."""
    cuts = [found.end() for found in _BETWEEN_SENTENCES.finditer(text)]
    spans = list(pairwise([0, *cuts, len(text)]))
    found = detect([text[start:end] for start, end in spans])
    verdicts = zip(spans, found.languages, found.alternatives, strict=True)
    doubtful = [(row, *span) for span, named, other in verdicts if named != "en" or other]
    whole = row, 0, len(text)
    if of_english:
        return doubtful if doubtful and len(text) > _SHORT else [whole, *doubtful]
    foreign = sum(end - start for _, start, end in doubtful)
    return doubtful if len(text) > _LONG and 0 < 2 * foreign < len(text) else [whole]
