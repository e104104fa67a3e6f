"""Reading Excel workbooks."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from comity.errors import InputError
from comity.tables.headers import HEAD_ROWS, filled, header_row, read_header, text_candidates
from comity.tables.streams import Source
from comity.tables.table import Chunk, ReadOptions, Row, Table, log

_MAX_SHARED_TEXT = 2**27
# A call, a reference to a cell, or a sum: what a comment that starts with "=" does not have.
_REAL_FORMULA = re.compile(r"[A-Z0-9]\(|\b\$?[A-Z]{1,3}\$?\d+\b|^=[\d\W]*\d[\d\W]*$|^=\".*\"$")
_PADDED = re.compile(r"0[0\\ -]*0")  # Such as 00000, which keeps a postcode's leading zeros.


class Workbook(Table):
    """The named sheet, or else the only one with a text column, or else the first."""

    unit, headed = "row", True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        self._source, self._warned = source, False
        with self._books() as books:
            names = [sheet.title for sheet in books[0].worksheets]
            if options.sheet and options.sheet not in names:
                raise InputError(
                    f"{self.name} has no sheet {options.sheet!r}, only {', '.join(names)}"
                )
            heads = {n: self._head(books, n) for n in ([options.sheet] if options.sheet else names)}
        named = options.text_column
        likely = [
            name
            for name, head in heads.items()
            if head and text_candidates(head[header_row(head, named)], named)
        ]
        if len(likely) > 1:
            raise InputError(
                f"{self.name} has text on the sheets {', '.join(likely)}; pass --sheet"
            )
        self._sheet = next(iter(likely or heads))
        if len(heads) > 1:
            log.info("%s: reading the sheet %r", self.name, self._sheet)
        header = read_header(self.name, heads[self._sheet], options)
        self._skip, self.columns, self.titles = header.rows, header.columns, header.titles

    def chunks(self) -> Iterator[Chunk]:
        return self._chunked(self._rows())

    def _rows(self) -> Iterator[tuple[int, Row]]:
        width = len(self.columns)
        with self._books() as books:
            rows = enumerate(self._cells(books, self._sheet), 1)
            for number, row in islice(rows, self._skip, None):
                if filled(row[width:]):
                    self.broken(number, "it has a cell to the right of the header")
                elif filled(row):
                    yield number, (row + [None] * width)[:width]

    def _head(self, books: list[Any], sheet: str) -> list[Row]:
        head = list(islice(self._cells(books, sheet), HEAD_ROWS))
        titles = header_row(head, self.options.text_column) if self.options.header else 0
        used = (n for row in head[titles:] for n, cell in enumerate(row, 1) if cell is not None)
        width = max(used, default=0)
        return head[:titles] + [(row + [None] * width)[:width] for row in head[titles:]]

    def _cells(self, books: list[Any], name: str) -> Iterator[Row]:
        values, formulas = (book[name] for book in books)
        for sheet in (values, formulas):
            sheet.reset_dimensions()  # Some programs state them wrongly.
        for cells, typed in zip(values.rows, formulas.values, strict=True):
            yield list(map(self._shown, cells, typed, strict=True))

    def _shown(self, cell: Any, typed: Any) -> Any:
        """Return what a cell shows, given also what was typed into it."""
        value = cell.value
        if value in (None, "#NAME?") and typed is not None and cell.data_type != "str":
            # A comment that starts with "=" is often saved as a formula with no value.
            if isinstance(typed, str) and not _REAL_FORMULA.search(typed):
                return typed
            if value is None and not self._warned:
                self._warned = True
                log.warning(
                    "%s: formulas such as that in %s were saved with no value, and are read as "
                    "empty; to fill them, open the file in a spreadsheet and save it",
                    *(self.name, cell.coordinate),
                )
        if isinstance(value, str):
            return unescape(value)
        if isinstance(value, datetime.timedelta):
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            sign = "-" * (value.days < 0)
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            return value.date() if is_datetime(cell.number_format.lower()) == "date" else value
        if type(value) is int and value >= 0 and _PADDED.fullmatch(cell.number_format):
            return _padded(value, cell.number_format.replace("\\", ""))
        return value

    @contextmanager
    def _books(self) -> Iterator[list[Any]]:
        """Yield the workbook with its values, and again with its formulas."""
        with self._source.binary() as stream:
            try:
                for part in zipfile.ZipFile(stream).infolist():
                    # The library holds every part but the sheets in memory.
                    if part.file_size > _MAX_SHARED_TEXT and "worksheets/" not in part.filename:
                        raise InputError(
                            f"{self.name}: its text is over the limit of "
                            f"{_MAX_SHARED_TEXT // 2**20} MiB; save it as CSV"
                        )
                yield [
                    openpyxl.load_workbook(stream, read_only=True, data_only=values)
                    for values in (True, False)
                ]
            except InputError:
                raise
            except (LookupError, ValueError, SyntaxError, OSError) as error:
                raise InputError(f"{self.name} is not a readable xlsx file: {error}") from error


def _padded(number: int, shape: str) -> str | int:
    """Return 1234 in the shape 000-000 as "001-234"."""
    digits = str(number).zfill(shape.count("0"))
    return shape.replace("0", "{}").format(*digits) if len(digits) == shape.count("0") else number
