"""Cells as text, for formats that cannot hold their type."""

import base64
import datetime
from typing import Any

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


def encodable(text: str) -> str:
    """Spell out lone surrogates, which no Unicode encoding can hold."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
