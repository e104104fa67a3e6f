"""Cells as text, for formats that cannot hold their type."""

import base64
import datetime
from collections.abc import Sequence
from typing import Any

import msgspec
import simplejson

from comity.tables.table import ABSENT


def as_text(value: Any) -> str:
    if value is None or value is ABSENT:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return as_json(value) if isinstance(value, list | tuple | dict) else str(value)


# Not the standard encoder, which cannot write a decimal digit for digit.
as_json = simplejson.JSONEncoder(
    ensure_ascii=False,
    ignore_nan=True,
    encoding=None,  # type: ignore[arg-type]
    default=as_text,
).encode


def number_texts(values: Sequence[Any], kinds: set[type]) -> list[str] | None:
    """Return a column of numbers or booleans as text, in one call; None if it holds more."""
    if not kinds <= {float, int, bool, type(None)}:
        return None
    text = msgspec.json.encode(values).decode()[1:-1]
    if "null" in text and text.count("null") != values.count(None):  # NaN or infinity.
        return None
    return text.replace("null", "").split(",") if values else []


def encodable(text: str) -> str:
    """Spell out lone surrogates, which no Unicode encoding can hold."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
