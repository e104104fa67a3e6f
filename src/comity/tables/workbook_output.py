"""Writing Excel workbooks."""

import datetime
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from comity.errors import InputError
from comity.tables.cells import as_text, encodable
from comity.tables.streams import Sink
from comity.tables.table import ABSENT

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 16_384, 32_767, 15
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(path: Path, columns: list[str], rows: Iterable[Sequence[Any]]) -> None:
    if len(columns) > _MOST_COLUMNS:
        raise InputError(f"an xlsx sheet holds {_MOST_COLUMNS:,} columns; write CSV or Parquet")
    book = openpyxl.Workbook(write_only=True)
    sheet: Any = book.create_sheet("Scores")
    sheet.freeze_panes = "A2"
    try:
        for number, row in enumerate(chain([columns], rows), 1):
            if number > _MOST_ROWS:
                raise InputError(f"an xlsx sheet holds {_MOST_ROWS:,} rows; write CSV or Parquet")
            sheet.append([_cell(sheet, value, number) for value in row])
    finally:
        sheet.close()  # Left open, it would print a traceback when Python ends.
    with Sink(path) as sink:
        book.save(sink)


def _cell(sheet: Any, value: Any, row: int) -> Any:
    if value is None or value is ABSENT or isinstance(value, bool):
        return None if value is ABSENT else value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, int | Decimal) and len(str(value)) <= _MOST_DIGITS:
        return value
    is_time = isinstance(value, datetime.date | datetime.time)
    if is_time and getattr(value, "year", 1900) >= 1900 and not getattr(value, "tzinfo", None):
        return value
    text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", encodable(as_text(value)))
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            f"row {row} has a cell of over {_MOST_CHARACTERS:,} characters; write CSV or Parquet"
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # Never a formula, whatever it starts with.
    return cell
