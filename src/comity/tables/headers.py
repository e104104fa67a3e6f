"""Finding the header among the first rows of a CSV file or a sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from comity.errors import InputError
from comity.tables import names
from comity.tables.cells import as_text
from comity.tables.table import ReadOptions, Row, log

HEAD_ROWS = 50
"""The header is looked for among this many rows."""
_WORDS = re.compile(r"[^\W\d]\S* +[^\W\d]")


@dataclass(frozen=True)
class Header:
    columns: list[str]
    rows: int
    """How many of the file's rows come before the data."""
    titles: int
    """How many of those, above the header, have anything in them."""


def read_header(name: str, head: Sequence[Row], options: ReadOptions) -> Header:
    """Return the header, or numbers for the columns of a file that has none."""
    if not options.header or not head:
        return Header([str(n + 1) for n in range(max(map(len, head), default=0))], 0, 0)
    place = header_row(head, options.text_column)
    columns = list(map(as_text, head[place]))
    if not options.text_column and _is_data(columns, head[place + 1 :]):
        raise InputError(
            f"{name}: row {place + 1} looks like data, not a header. Pass --no-header and the "
            "text's column number as --text-column; if it is a header, name the column"
        )
    if titles := sum(bool(filled(row)) for row in head[:place]):
        log.info("%s: the header is row %d; those above are a title", name, place + 1)
    return Header(columns, place + 1, titles)


def text_candidates(cells: Sequence[Any], named: str | None) -> list[int]:
    """Return the places of the cells that could head a text column."""
    wanted = names.TEXT + names.RARER_TEXT
    if named:
        wanted = tuple(map(names.bare, (named, *named.split(","))))
    short = ((n, cell) for n, cell in enumerate(cells) if type(cell) is str and len(cell) < 300)
    return [place for place, cell in short if names.bare(cell) in wanted]


def filled(row: Row) -> int:
    return sum(cell is not None and str(cell).strip() != "" for cell in row)


def header_row(head: Sequence[Row], named: str | None) -> int:
    """Return which of a file's first rows is the header. Any above it are a title."""
    sizes = [filled(row) for row in head]
    fullest = max(sizes, default=0)
    named_rows = [n for n, row in enumerate(head) if text_candidates(row, named) and _wordy(row)]
    for place in named_rows:
        following = next((n for n in range(place + 1, len(head)) if sizes[n]), place)
        # A title such as "Comments" looks like a header, until a fuller one follows it.
        is_title = sizes[place] == 1 < sizes[following] and following in named_rows
        stands_out = sizes[place] > max(sizes[:place], default=0) or sizes[place - 1] == 0
        # A header may leave most columns unnamed, but then data follows it directly.
        heads_data = not _wordy(head[following]) or (
            sizes[place] > 1 and not {*named_rows} - {*range(place + 1)}
        )
        spans = sizes[place] * 2 >= fullest or (heads_data and sizes[following] > sizes[place])
        if spans and stands_out and not is_title:
            return place
    return next((place for place, size in enumerate(sizes) if size * 2 > fullest), 0)


def _wordy(row: Row) -> bool:
    """Whether no cell is a number, which would mark a row of data."""
    return not any(str(cell).strip().isdigit() for cell in row)


def _is_data(header: list[str], rows: Sequence[Row]) -> bool:
    """Whether a name such as "post" is only a value in a column of kinds, beside the real text."""
    body = [list(map(as_text, row)) for row in rows if len(row) == len(header) and row != header]
    columns = list(zip(header, *body, strict=True))
    named = [columns[place] for place in text_candidates(header, None)]
    if not named or not all(cell.isidentifier() for cells in named for cell in cells):
        return False
    wordy = any(_WORDS.search(cells[0]) and any(map(_WORDS.search, cells[1:])) for cells in columns)
    return wordy or (len(header) > 1 and any(cells[0] in cells[1:] for cells in named))
