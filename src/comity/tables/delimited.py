"""CSV, TSV and files of a comment a line."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from comity.errors import InputError
from comity.tables.headers import HEAD_ROWS, filled, header_row, read_header, text_candidates
from comity.tables.limits import MAX_COLUMNS, MAX_ROW_BYTES, TOO_LONG, TOO_WIDE
from comity.tables.regular_csv import regular_chunks
from comity.tables.streams import Block, Source
from comity.tables.table import Chunk, ReadOptions, Row, Table, log

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\ufdd0"  # A noncharacter, for files of one column.


class Lines(Table):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        self._source, self.columns = source, [options.text_column or "text"]

    def chunks(self) -> Iterator[Chunk]:
        return self._chunked(self._lines())

    def _lines(self) -> Iterator[tuple[int, Row]]:
        unwritten = 1  # Blank lines are kept unless they end the file, so that lines pair up.
        for block in self._source.blocks():
            for number, line in enumerate(block.lines, block.first):
                if number in block.faults or not line.isspace():
                    yield from ((blank, [""]) for blank in range(unwritten, number))
                    unwritten = number + 1
                    if number in block.faults:
                        self.broken(number, block.faults[number])
                    else:
                        yield number, [line.rstrip("\r\n")]


class Delimited(Table):
    headed = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_BYTES))
        self._source = source
        start = next(source.blocks(), Block(1, []))
        if 1 in start.faults:
            raise InputError(f"{self.at(1)}: {start.faults[1]}")
        heads = {each: _head(start.lines, each) for each in _SEPARATORS + _NO_SEPARATOR}
        separator = max(heads, key=lambda each: self._fit(heads[each]))
        self._check_width(max(map(start.lines[0].count, _SEPARATORS)) + 1 if start.lines else 0)
        header = read_header(self.name, heads[separator], options)
        self.columns, self.titles = header.columns, header.titles
        self._check_width(len(self.columns))
        lead = csv.reader(start.lines, delimiter=separator)
        list(islice(lead, header.rows))
        self._header_lines = lead.line_num
        if lead.line_num in start.faults:
            raise InputError(f"{self.at(lead.line_num)}: {start.faults[lead.line_num]}")
        self._dialect: dict[str, Any] = {
            "delimiter": separator if len(self.columns) > 1 else _NO_SEPARATOR,
            "skipinitialspace": len(self.columns) > 1
            and all(column.startswith(" ") for column in self.columns[1:]),
            "strict": True,
        }
        if self._dialect["delimiter"] == "\t" and self._is_unquoted():
            self._dialect["quoting"] = csv.QUOTE_NONE

    def chunks(self) -> Iterator[Chunk]:
        separator, done = self._dialect["delimiter"], self._header_lines
        if separator in ",;|" and not self._dialect["skipinitialspace"]:
            stopped = yield from regular_chunks(self._source, separator, len(self.columns), done)
            if stopped is None:
                return
            done = stopped
        yield from self._chunked(self._rows(done))

    def _rows(self, after_line: int) -> Iterator[tuple[int, Row]]:
        rest = Block(1, [])  # The start of a row whose quotes close in a later block.
        for block in self._blocks(after_line):
            first = block.first - len(rest.lines)
            whole = Block(first, rest.lines + block.lines, rest.faults | block.faults)
            yield from self._parse(whole, rest, at_end=False)
        yield from self._parse(rest, Block(1, []), at_end=True)

    def _blocks(self, after_line: int) -> Iterator[Block]:
        for block in self._source.blocks():
            skip = max(after_line + 1 - block.first, 0)
            if skip < len(block.lines):
                yield Block(block.first + skip, block.lines[skip:], block.faults)

    def _parse(self, block: Block, rest: Block, *, at_end: bool) -> Iterator[tuple[int, Row]]:
        """Yield a block's rows, and leave an unfinished one in `rest`."""
        lines, first, width = block.lines, block.first, len(self.columns)
        careful = bool(block.faults) or self._dialect["delimiter"] == "\t"
        done = 0
        while done < len(lines):
            start = done
            reader = csv.reader(map(lines.__getitem__, range(done, len(lines))), **self._dialect)
            try:
                for row in reader:
                    line, done = first + done, start + reader.line_num
                    if careful and (fault := self._fault(block, line, first + done)):
                        self.broken(*fault)
                    elif len(row) == width and (width == 1 or any(row)):
                        yield line, row
                    else:
                        yield from self._uneven(line, row)
            except csv.Error as error:
                unfinished = not at_end and "end of data" in str(error)
                if unfinished and sum(map(len, lines[done:])) <= MAX_ROW_BYTES:
                    break
                last = first + start + reader.line_num - 1
                cause = f"the quotes from here to line {last} do not pair ({error})"
                self.broken(first + done, f"{TOO_LONG}, or {cause}" if unfinished else cause)
                done += 1  # The lines that the open quote took in are rows of their own.
        rest.first, rest.lines = first + done, lines[done:]
        rest.faults = {line: fault for line, fault in block.faults.items() if line >= rest.first}

    def _fault(self, block: Block, line: int, end: int) -> tuple[int, str] | None:
        """Return what is wrong with the row on the lines from `line` up to `end`, and where."""
        for number in range(line, end):
            if number in block.faults:
                return number, block.faults[number]
        if end - line > 1 and self._dialect["delimiter"] == "\t":
            lines = block.lines[line - block.first : end - block.first]
            if all(map(self._is_whole_row, lines)):
                raise InputError(
                    f"{self.at(line)}: a quote joins this row and those to line {end - 1}; "
                    "remove it or quote its cell"
                )
        return None

    def _uneven(self, line: int, row: Row) -> Iterator[tuple[int, Row]]:
        width = len(self.columns)
        if len(row) > MAX_COLUMNS:
            self.broken(line, TOO_WIDE)
        elif filled(row[width:]):
            self.broken(line, f"it has {len(row)} cells, but the header has {width}")
        elif filled(row):
            if len(row) < width:
                log.warning("%s: it has only %d of %d cells", self.at(line), len(row), width)
            yield line, (row + [""] * width)[:width]

    def _fit(self, head: list[Row]) -> tuple[bool, int, int]:
        """Rate a separator: it should reveal the text column, and give rows the header's width."""
        header = head[header_row(head, self.options.text_column)] if head else []
        widths = Counter(map(len, head))
        named = self.options.header and bool(text_candidates(header, self.options.text_column))
        return named, widths[len(header)] * (len(header) > 1), len(header)

    def _is_whole_row(self, line: str) -> bool:
        return line.count("\t") == len(self.columns) - 1 or line.isspace()

    def _is_unquoted(self) -> bool:
        """Whether this is TSV in which a quote is only a character, as many programs write it."""
        stray_quote = False
        for block in self._blocks(self._header_lines):
            if not all(map(self._is_whole_row, block.lines)):
                return False
            with_quotes = [line for line in block.lines if '"' in line]
            try:
                stray_quote |= len([*csv.reader(with_quotes, **self._dialect)]) < len(with_quotes)
            except csv.Error:
                stray_quote = True
        return stray_quote


def _head(lines: list[str], separator: str) -> list[Row]:
    head: list[Row] = []
    with suppress(csv.Error):
        for row in islice(csv.reader(lines, delimiter=separator), HEAD_ROWS):
            if len(row) > MAX_COLUMNS:
                break
            head.append(row)
    return head
