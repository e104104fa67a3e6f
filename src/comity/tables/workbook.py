"""Excel workbooks."""

import datetime
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape

from comity.errors import InputError
from comity.tables.cells import as_text, encodable
from comity.tables.columns import HEAD_ROWS, filled, header_row, text_candidates
from comity.tables.streams import Source
from comity.tables.table import ABSENT, ReadOptions, Row, Table, log

_MOST_ROWS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 32_767, 15
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Workbook(Table):
    """The named sheet, or else the only one with a text column, or else the first."""

    unit, headed = "row", True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        self._source = source
        with self._book(values=True) as book:
            names = [sheet.title for sheet in book.worksheets]
        if options.sheet and options.sheet not in names:
            raise InputError(f"{self.name} has no sheet {options.sheet!r}, only {', '.join(names)}")
        headers = {
            name: self._header(name) for name in ([options.sheet] if options.sheet else names)
        }
        likely = [n for n, (_, row) in headers.items() if text_candidates(row, options.text_column)]
        if len(likely) > 1:
            raise InputError(
                f"{self.name} has text on the sheets {', '.join(likely)}; pass --sheet"
            )
        self._sheet = next(iter(likely or headers))
        if len(headers) > 1:
            log.info("%s: reading the sheet %r", self.name, self._sheet)
        self._skip, self.columns = headers[self._sheet]

    def rows(self) -> Iterator[tuple[int, Row]]:
        width = len(self.columns)
        for number, row in islice(enumerate(self._cells(self._sheet), 1), self._skip + 1, None):
            if filled(row[width:]):
                self.broken(number, "it has a cell to the right of the header")
            elif filled(row):
                yield number, (row + [None] * width)[:width]

    def _header(self, sheet: str) -> tuple[int, list[str]]:
        head = list(islice(self._cells(sheet), HEAD_ROWS))
        place = header_row(head, self.options.text_column)
        used = (n for row in head[place:] for n, cell in enumerate(row, 1) if cell is not None)
        width = max(used, default=0)
        return place, [
            as_text(cell) for cell in (head[place] + [None] * width)[:width]
        ] if head else []

    def _cells(self, name: str) -> Iterator[Row]:
        # A comment that starts with "=" is often saved as a formula with no value.
        with self._book(values=True) as values, self._book(values=False) as formulas:
            sheets = values[name], formulas[name]
            for sheet in sheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
            for shown, typed in zip(*(sheet.values for sheet in sheets), strict=True):
                cells = (
                    b if a in (None, "#NAME?") else a for a, b in zip(shown, typed, strict=True)
                )
                yield [unescape(cell) if isinstance(cell, str) else cell for cell in cells]

    @contextmanager
    def _book(self, *, values: bool) -> Iterator[Any]:
        with self._source.binary() as stream:
            try:
                yield openpyxl.load_workbook(stream, read_only=True, data_only=values)
            except (KeyError, ValueError, SyntaxError, OSError) as error:
                raise InputError(f"{self.name} is not a readable xlsx file: {error}") from error


def write_workbook(path: Path, columns: list[str], chunks: Iterable[list[Row]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Scores")
    sheet.freeze_panes = "A2"
    try:
        for number, row in enumerate(chain([columns], chain.from_iterable(chunks)), 1):
            if number > _MOST_ROWS:
                raise InputError(f"an xlsx sheet holds {_MOST_ROWS:,} rows; write CSV or Parquet")
            sheet.append([_cell(sheet, value, number) for value in row])
    finally:
        book.save(path)  # Saving is also what removes the library's own temporary file.


def _cell(sheet: Any, value: Any, row: int) -> Any:
    if value is None or value is ABSENT or isinstance(value, bool):
        return None if value is ABSENT else value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, int | Decimal) and len(str(value)) <= _MOST_DIGITS:
        return value
    if isinstance(value, datetime.date | datetime.time) and not getattr(value, "tzinfo", None):
        return value
    text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", encodable(as_text(value)))
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            f"row {row} has a cell of over {_MOST_CHARACTERS:,} characters; write CSV or Parquet"
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # Never a formula, whatever it starts with.
    return cell
