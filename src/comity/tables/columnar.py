"""JSON documents that hold a table by its columns, as data frames are saved."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import simplejson

from comity.tables.cells import as_json, encodable
from comity.tables.limits import MAX_ROW_BYTES
from comity.tables.paths import ITEM, FieldPath, is_text
from comity.tables.streams import Source


@dataclass(frozen=True)
class Transposed:
    """Such a document as records. It cannot be streamed, so it has the limit of one record."""

    rows: list[dict[str, Any]]
    path: FieldPath = (ITEM,)

    @classmethod
    def of(cls, source: Source) -> Transposed | None:
        content = next(source.utf8(MAX_ROW_BYTES + 1))
        if len(content) > MAX_ROW_BYTES or not content.lstrip().startswith(b"{"):
            return None
        try:
            rows = _rows(simplejson.loads(content, parse_float=Decimal, allow_nan=True))
        except ValueError, ArithmeticError, RecursionError:
            return None  # The reader of documents says what is wrong, and where.
        return cls(rows) if rows else None

    def records(self) -> Iterator[tuple[str, dict[str, Any]]]:
        return ((encodable(as_json(row)), {}) for row in self.rows)


def _rows(document: Any) -> list[dict[str, Any]] | None:
    """Return the rows of a document in one of these shapes, or else None.

    {"id": [7, 8], "text": ["a", "b"]}
    {"id": {"0": 7, "1": 8}, "text": {"0": "a", "1": "b"}}
    {"columns": ["id", "text"], "data": [[7, "a"], [8, "b"]]}
    """
    if not isinstance(document, dict) or not document:
        return None
    header, rows = document.get("columns"), document.get("data", document.get("rows"))
    if _all_of(header, str) and _all_of(rows, list):
        return _records(header, rows)
    columns = list(document.values())
    if not any(is_text((key,)) and _holds_strings(cells) for key, cells in document.items()):
        return None
    if _all_of(columns, dict):
        index = list(columns[0])
        if all(list(column) == index for column in columns) and all(map(str.isdigit, index)):
            return _records([*document], [[column[n] for column in columns] for n in index])
    elif _all_of(columns, list) and len(columns) > 1 and len(set(map(len, columns))) == 1:
        return _records([*document], list(zip(*columns, strict=True)))
    return None


def _records(header: Any, rows: Any) -> list[dict[str, Any]] | None:
    if any(len(row) != len(set(header)) or len(row) != len(header) for row in rows):
        return None
    return [dict(zip(header, row, strict=True)) for row in rows]


def _all_of(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _holds_strings(cells: Any) -> bool:
    cells = list(cells.values()) if isinstance(cells, dict) else cells
    return isinstance(cells, list) and _all_of([cell for cell in cells if cell is not None], str)
