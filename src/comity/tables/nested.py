"""Taking the texts out of a nested value."""

import math
from itertools import pairwise
from typing import Any

from comity.tables import names
from comity.tables.names import bare
from comity.tables.paths import ANY_ID, FieldPath, is_id
from comity.tables.table import ABSENT

_TEXT_KEYS = dict.fromkeys(names.TEXT + names.RARER_TEXT + names.INNER_TEXT)


def texts_at(value: Any, key: str, path: FieldPath, *, threads: bool) -> list[str]:
    """Return the texts at `path` in the field `key`, entering each list on the way.

    With `threads`, the replies that lie beside that path count too.
    """
    if isinstance(value, list):
        return _list_texts(value, key, path, threads)
    if not isinstance(value, dict):
        if isinstance(value, str):  # Some records have a string where others have pieces.
            return [value] if not path or bare(key) in names.PIECES else []
        missing = value is None or value is ABSENT or (type(value) is float and math.isnan(value))
        # A spreadsheet takes the comment "42" for a number.
        return [] if path or missing or isinstance(value, bytes) else [str(value)]
    if not path:
        return _own_texts(value)
    step, found = path[0], []
    for name, inner in value.items():
        if name == step or (step == ANY_ID and is_id(name)):
            found += texts_at(inner, name, path[1:], threads=threads)
        elif threads and bare(name) in names.THREADS:
            found += thread_texts(inner, name)
    return found


def thread_texts(value: Any, key: str) -> list[str]:
    """Return the text of every reply in a thread, at any depth."""
    found = []
    if isinstance(value, list):
        holds_texts = bare(key) in names.TEXT_LISTS + names.DIALOGUES  # Other lists hold ids.
        for item in value:
            found += [item] if holds_texts and isinstance(item, str) else thread_texts(item, key)
    elif isinstance(value, dict):
        found += (own := _own_texts(value))
        for name, inner in value.items():
            # With the reply's text found, only its own replies remain to be read.
            if bare(name) in names.THREADS or not (own or bare(name) in names.CONTEXT):
                found += thread_texts(inner, name)
    return found


def _own_texts(record: dict[str, Any]) -> list[str]:
    """Return the texts under the likeliest key that has any."""
    keys = {bare(key): key for key, value in record.items() if isinstance(value, str | list | dict)}
    for name in _TEXT_KEYS:
        if name in keys and any(found := texts_at(record[keys[name]], name, (), threads=False)):
            return found
    return []


def _list_texts(items: list[Any], key: str, path: FieldPath, threads: bool) -> list[str]:
    are_pieces, found = bare(key) in names.PIECES, []
    for item in items:
        if isinstance(item, str | list | dict):
            texts = texts_at(item, key, path, threads=threads)
            found += texts if texts or not are_pieces else texts_at(item, key, (), threads=False)
    if not are_pieces:
        return found
    # Strings mixed with objects are one run of styled text. Pieces that are all alike may be
    # paragraphs as well, so where joining them would fuse two words, both readings are judged.
    alike = len(set(map(type, items))) == 1
    fuses = any(left[-1:].isalnum() and right[:1].isalnum() for left, right in pairwise(found))
    return ["".join(found), " ".join(found)] if alike and fuses else ["".join(found)]
