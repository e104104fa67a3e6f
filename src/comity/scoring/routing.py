"""Choosing the languages in which to read each text. Of two, the worse score counts."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import pairwise

from comity.scoring.text.language import Detection, detect

OWN = ""
"""Stands for the model's own scorer, which reads whatever has no scorer for its language."""

_SHORT = 120
_BETWEEN_SENTENCES = re.compile(r"[.!?]\s|\n")


Reading = tuple[int, int, int]
"""A text's row in the batch, and the start and end of a stretch of it."""


def readings(
    texts: Sequence[str], found: Detection, routed: Container[str], hint: str | None = None
) -> dict[str, list[Reading]]:
    """Return what to read, by language. `routed` holds those that have a scorer of their own.

    A `hint` may be wrong too. If it is routed, it settles doubt, but sure English is still read as
    English. Any other hint changes nothing, since the model's own scorer knows no other language.
    """
    chosen = defaultdict(list)
    for row, (text, named, other) in enumerate(
        zip(texts, found.languages, found.alternatives, strict=True)
    ):
        if hint is not None and hint in routed:
            named, other = hint, "en" if (named, other) == ("en", None) else None
        chosen[named if named in routed else OWN].append((row, 0, len(text)))
        if other is None:
            continue
        if named in routed:
            chosen[OWN].append((row, 0, len(text)))
        elif other in routed:
            spans = _not_english(text) if named == "en" else [(0, len(text))]
            chosen[other] += [(row, *span) for span in spans]
    return chosen


def _not_english(text: str) -> list[tuple[int, int]]:
    """Return the doubtful sentences of English text: the rest would cost time, and dilute them."""
    cuts = [found.end() for found in _BETWEEN_SENTENCES.finditer(text)]
    spans = list(pairwise([0, *cuts, len(text)]))
    found = detect([text[start:end] for start, end in spans])
    verdicts = zip(spans, found.languages, found.alternatives, strict=True)
    doubtful = [span for span, named, other in verdicts if named != "en" or other]
    return doubtful if doubtful and len(text) > _SHORT else [(0, len(text)), *doubtful]
