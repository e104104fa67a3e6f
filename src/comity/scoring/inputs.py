"""Checking the texts that callers pass, and grouping them into batches."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, pairwise
from typing import Any

import numpy as np

from comity.errors import InputError, InputTypeError

MAX_CHARACTERS = 2**20
"""The longest text that is scored."""
_OVERHEAD = 32  # What a text costs even when it is empty, in characters.
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,4}")


def checked(text: object, position: int | None = None) -> str:
    """Return the text, or raise an error that says what is wrong with it."""
    if isinstance(text, str) and len(text) <= MAX_CHARACTERS:
        return text
    name = "the text" if position is None else f"the text at position {position}"
    if isinstance(text, str):
        raise InputError(
            f"{name} has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}; "
            "split it and score the parts"
        )
    if isinstance(text, bytes | bytearray):
        advice = "decode it first"
    elif isinstance(text, list | tuple):
        advice = "use classify_many or predict_proba for several texts"
    else:
        advice = "drop missing values or replace them with ''"
    found = "None" if text is None else type(text).__name__
    raise InputTypeError(f"{name} must be a str, not {found}; {advice}")


def checked_language(language: object) -> str | None:
    """Return a caller's language tag as Comity writes it: "EN_us" is "en", "hi-latn" "hi-Latn"."""
    if language is None:
        return None
    if not isinstance(language, str) or not _LANGUAGE_TAG.fullmatch(language):
        raise InputError(f"language must be a tag such as 'en' or 'pt-BR', not {language!r}")
    name, *subtags = re.split("[-_]", language.lower())
    if name == "hi" and "latn" in subtags:
        return "hi-Latn"
    return None if name == "und" else name


def each_text(texts: Any) -> Iterator[str]:
    """Return a lazy iterator over checked texts; a wrong container is refused at once."""
    return map(checked, _column(texts), count())


def divided(texts: Any, parts: int, least: int, most: int) -> list[list[str]]:
    """Check all texts, and cut them into about that many parts of `least` to `most` characters."""
    column = _column(texts)
    every = column.tolist() if hasattr(column, "tolist") else list(column)
    try:  # One pass in C measures the texts and refuses whatever is not a string.
        lengths = np.fromiter(map(str.__len__, every), np.intp, len(every))
    except TypeError:
        lengths = None
    if lengths is None or lengths.max(initial=0) > MAX_CHARACTERS:
        lengths = np.array([len(text) for text in each_text(every)])  # Names the text at fault.
    ends = np.cumsum(lengths + _OVERHEAD)
    total = int(ends[-1]) if every else 0
    if total <= least:
        return [every]
    wanted = max(min(parts, total // least), math.ceil(total / most))
    cuts = np.unique(ends.searchsorted(np.arange(1, wanted) * (total / wanted)) + 1).tolist()
    return [every[a:b] for a, b in pairwise([0, *cuts, len(every)]) if a < b]


def batches(
    texts: Iterable[str], characters: int, *, start: int | None = None
) -> Iterator[list[str]]:
    """Group texts up to about `characters` a batch, doubling up to that from `start`."""
    batch, size, room = [], 0, start or characters
    for text in texts:
        batch.append(text)
        size += len(text) + _OVERHEAD
        if size >= room:
            yield batch
            batch, size, room = [], 0, min(2 * room, characters)
    if batch:
        yield batch


def _column(texts: Any) -> Any:
    if isinstance(texts, str):
        raise InputTypeError("expected a list of texts, not one string; use [text] or classify")
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise InputTypeError(
            f"expected a list of texts, not a {type(texts).__name__}; pass a column"
        )
    if hasattr(texts, "to_pylist"):  # Arrow arrays iterate as scalars, not as strings.
        texts = texts.to_pylist()
    scalar = getattr(texts, "ndim", 1) == 0
    if scalar or isinstance(texts, bytes | bytearray) or not isinstance(texts, Iterable):
        found = "None" if texts is None else type(texts).__name__
        raise InputTypeError(f"expected a list of texts (str), not {found}")
    return texts
