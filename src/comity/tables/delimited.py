"""CSV, TSV and files of a comment a line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from comity.errors import InputError
from comity.scoring.inputs import MAX_CHARACTERS
from comity.tables.cells import as_text
from comity.tables.columns import HEAD_ROWS, filled, header_row, text_candidates
from comity.tables.streams import Source, create
from comity.tables.table import ReadOptions, Row, Table, log

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\ufdd0"  # A noncharacter, for files of one column.
# Quotes already there count, so that taking one off always gives the cell back.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠].)", re.DOTALL)
_NUMBER = re.compile(r"[+-]\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?%?")


class Lines(Table):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        self._source, self.columns = source, [options.text_column or "text"]

    def rows(self) -> Iterator[tuple[int, Row]]:
        blanks: list[tuple[int, Row]] = []  # Kept unless they end the file, so that lines pair up.
        with self._source.text(newline=None) as lines:
            for number, line in enumerate(lines, 1):
                blanks.append((number, [line.removesuffix("\n")]))
                if not line.isspace():
                    yield from blanks
                    blanks.clear()


class Delimited(Table):
    headed = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        csv.field_size_limit(max(csv.field_size_limit(), 8 * MAX_CHARACTERS))
        self._source = source
        heads = {separator: self._head(separator) for separator in _SEPARATORS + _NO_SEPARATOR}
        self._dialect: dict[str, Any] = {"delimiter": max(heads, key=lambda s: self._fit(heads[s]))}
        head = heads[self._dialect["delimiter"]]
        self._header = header_row(head, options.text_column)
        self.columns = head[self._header] if head else []
        if any("\0" in column for column in self.columns):
            raise InputError(
                f"{self.name} is not UTF-8 text; for UTF-16, pass --encoding utf-16-le"
            )
        if len(self.columns) == 1:
            self._dialect["delimiter"] = _NO_SEPARATOR
        if any(map(filled, head[: self._header])):
            log.info(
                "%s: the header is row %d; those above are a title", self.name, self._header + 1
            )
        if len(self.columns) > 1 and all(column.startswith(" ") for column in self.columns[1:]):
            self._dialect["skipinitialspace"] = True
        # Many programs write TSV with no quoting at all, so that a quote is only a character.
        if self._dialect["delimiter"] == "\t" and not self._even() and self._even(csv.QUOTE_NONE):
            self._dialect["quoting"] = csv.QUOTE_NONE

    def rows(self) -> Iterator[tuple[int, Row]]:
        width = len(self.columns)
        with self._source.text() as text:
            lead = csv.reader(text, **self._dialect)
            list(islice(lead, self._header + 1))
            reader = csv.reader(text, strict=True, **self._dialect)
            while True:
                line = lead.line_num + reader.line_num + 1
                try:
                    row = next(reader)
                except StopIteration:
                    return
                except csv.Error as error:
                    last = lead.line_num + reader.line_num
                    self.broken(line, f"the quotes from here to line {last} do not pair ({error})")
                    continue
                if len(row) == width and (width == 1 or any(row)):
                    yield line, row
                elif filled(row[width:]):
                    self.broken(line, f"it has {len(row)} cells, but the header has {width}")
                elif filled(row):
                    if len(row) < width:
                        log.warning(
                            "%s: it has only %d of %d cells", self.at(line), len(row), width
                        )
                    yield line, (row + [""] * width)[:width]

    def _head(self, separator: str) -> list[Row]:
        head: list[Row] = []
        with self._source.text() as text, suppress(csv.Error):
            head.extend(islice(csv.reader(text, delimiter=separator), HEAD_ROWS))
        return head

    def _fit(self, head: list[Row]) -> tuple[bool, int, int]:
        """Rate a separator: it should reveal the text column, and give rows the header's width."""
        header = head[header_row(head, self.options.text_column)] if head else []
        widths = Counter(map(len, head))
        named = bool(text_candidates(header, self.options.text_column))
        return named, widths[len(header)] * (len(header) > 1), len(header)

    def _even(self, quoting: Any = csv.QUOTE_MINIMAL) -> bool:
        with self._source.text() as text, suppress(csv.Error):
            reader = csv.reader(text, strict=True, quoting=quoting, **self._dialect)
            rows = islice(reader, self._header, None)
            return all(len(row) in (0, len(self.columns)) for row in rows)
        return False


def write_delimited(
    path: Path, columns: list[str], chunks: Iterable[list[Row]], separator: str, *, defuse: bool
) -> None:
    """Write CSV or TSV. With `defuse`, a cell that would run as a formula gets a leading quote."""

    def cell(value: Any) -> str:
        if type(value) is float:
            return repr(value)
        text = value if type(value) is str else as_text(value)
        if defuse and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
            text = "'" + text
        # Unlike csv.writer, this quotes semicolons too: many spreadsheets split cells at them.
        if separator in text or '"' in text or "\n" in text or "\r" in text or ";" in text:
            return '"' + text.replace('"', '""') + '"'
        return text

    with create(path) as file:
        file.write(separator.join(map(cell, columns)) + "\r\n")
        for rows in chunks:
            file.write("".join([separator.join(map(cell, row)) + "\r\n" for row in rows]))
