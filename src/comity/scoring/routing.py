"""Choosing the languages in which to read each text. Of two, the worse score counts."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from comity.scoring.text.language import Detection, detect

_SHORT, _LONG = 120, 400
_BETWEEN_SENTENCES = re.compile(r"[.!?]\s|\n")
_ALPHABETS, _EAST_ASIAN = r"\u0370-\u1cff", r"\u3040-\ud7ff\uff66-\uffdc"
# A word of an alphabet must be whole, since a few such letters in a Latin word are a disguise.
_OTHER_WORD = rf"(?:[{_EAST_ASIAN}]++|(?<![\w{_ALPHABETS}])[{_ALPHABETS}]++(?!\w))"
_OTHER_SCRIPT = rf"{_OTHER_WORD}(?:[^\w{_ALPHABETS}{_EAST_ASIAN}]++{_OTHER_WORD})*+"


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
    for language, reading in _other_scripts(texts, found):
        if language in routed:
            chosen[Route(language, in_doubt=True)].append(reading)
    return chosen


def _other_scripts(texts: Sequence[str], found: Detection) -> Iterator[tuple[str, Reading]]:
    """Return each stretch of another script in the English texts, with its language.

    A curse of two characters is too little to cast doubt on an English sentence.
    """
    stretches = [
        (row, *stretch.span())
        for row, (text, named) in enumerate(zip(texts, found.languages, strict=True))
        if named == "en" and not text.isascii()
        for stretch in re.finditer(_OTHER_SCRIPT, text)
    ]
    alone = detect([texts[row][start:end] for row, start, end in stretches])
    return zip(alone.languages, stretches, strict=True)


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
