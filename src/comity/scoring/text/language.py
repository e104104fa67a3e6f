"""Telling English from other languages, leaning to English where there is little to go on."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from comity.scoring.text.normalise import normalise
from comity.scoring.tokenizers.keys import KeyTable, split_words

TABLE = Path(__file__).parents[1] / "models" / "languages.npz"
UNIT = 0.1
"""The table holds log-odds in steps of this size."""
_LETTER_ODDS = 3.0
_FOREIGN = 5.0
# Runs of letters in scripts that nobody uses to disguise English. One alone may be part of a face.
_OTHER_SCRIPT = re.compile(
    "[\u0530-\u139f\u1780-\u18af\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f]{2,}"
)


@cache
def _table() -> tuple[KeyTable, NDArray[np.float32]]:
    with np.load(TABLE) as stored:
        return KeyTable(stored["keys"]), np.pad(stored["odds"] * np.float32(UNIT), (1, 0))


def foreignness(texts: Sequence[str], normalised: Sequence[str]) -> NDArray[np.float64]:
    """Return the log-odds that each text is not English. Unknown words count for nothing."""
    table, odds = _table()
    words = split_words(normalised)
    totals = np.concatenate([[0], np.cumsum(odds[table.find(words.keys)], dtype=np.float64)])
    evidence: NDArray[np.float64] = totals[words.bounds[1:]] - totals[words.bounds[:-1]]
    for row, text in enumerate(texts):
        if not text.isascii():
            evidence[row] += _LETTER_ODDS * sum(map(len, _OTHER_SCRIPT.findall(text)))
    return evidence


def is_english(texts: Sequence[str], normalised: Sequence[str]) -> NDArray[np.bool_]:
    return foreignness(texts, normalised) < _FOREIGN + UNIT / 2


def detect_languages(texts: Sequence[str]) -> list[str]:
    """Return the language code of each text, given as it was written."""
    return ["en" if english else "und" for english in is_english(texts, normalise(texts))]
