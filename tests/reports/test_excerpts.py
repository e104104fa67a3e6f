from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from comity import Span
from comity.reports.excerpts import quote
from samples import KIND


def blaming(bounds, worst="!"):
    """A model that blames the given places, and thinks worst of one word."""
    return SimpleNamespace(
        explain=lambda text: [Span(start, end, text[start:end]) for start, end in bounds],
        predict_proba=lambda texts: np.array([[float(worst in text)] for text in texts]),
    )


@given(st.lists(st.integers(0, 3000), unique=True, max_size=16).map(sorted), st.integers(0, 700))
def test_pieces_and_gaps_add_up_to_the_text_and_only_blamed_words_are_marked(cuts, tail):
    bounds = list(zip(cuts[::2], cuts[1::2], strict=False))
    text = "".join(chr(0x4E00 + n) for n in range(max(cuts, default=1) + tail))
    at, shown = 0, 0
    pieces = quote(text, 1.0, None, blaming(bounds)).pieces
    for kind, value in pieces:
        size = value if kind == "gap" else len(value)
        assert size > 0
        if kind != "gap":
            assert value == text[at : at + size]
            assert (kind == "blamed") == any(start <= at < end for start, end in bounds)
            shown += size
        at += size
    assert at == len(text)
    assert shown <= 1500
    assert any(kind == "blamed" for kind, _ in pieces) == bool(bounds)


def test_the_worst_of_many_blamed_passages_is_among_those_shown():
    text = f"darn {KIND * 10} " * 8 + "kill"
    bounds = [(at, at + 4) for at in range(len(text)) if text.startswith(("darn", "kill"), at)]
    quoted = quote(text, 1.0, None, blaming(bounds, worst="kill"))
    assert quoted.pieces[-1] == ("blamed", "kill")
    assert quoted.whole == text
