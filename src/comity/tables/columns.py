"""Finding the header and the text column, and reading text from it."""

import math
import re
from collections.abc import Sequence
from typing import Any

from comity.errors import InputError
from comity.scoring.inputs import MAX_CHARACTERS
from comity.tables.table import ABSENT, Chunk, Row, Table

HEAD_ROWS = 50
"""The header is looked for among this many rows."""
_SURE_NAMES = ("comment_text", "text")
_LIKELY_NAMES = ("comment", "body", "message", "content", "tweet", "post", "review", "sentence")
_TEXT_NAMES = (*_SURE_NAMES, *_LIKELY_NAMES, "comments", "comment_body", "full_text", "tweet_text")


def plain(name: object) -> str:
    """Return a column's name as it is matched: without case, padding or choice of separator."""
    return re.sub(r"[\s_-]+", "_", str(name).strip("\ufeff").strip().casefold())


def listing(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(column[:40]) for column in columns[:30])
    return f"its columns are {shown}{', ...' * (len(columns) > 30)}" if columns else "it is empty"


def find(table: Table, name: str) -> int | None:
    """Return the place of a column, matched exactly if possible."""
    exact = [place for place, column in enumerate(table.columns) if column == name]
    found = exact or [n for n, column in enumerate(table.columns) if plain(column) == plain(name)]
    if len(found) > 1:
        raise InputError(f"{table.name} has {len(found)} columns called {name!r}; rename one")
    return found[0] if found else None


def require(table: Table, name: str) -> int:
    if (place := find(table, name)) is None:
        raise InputError(f"{table.name} has no column {name!r}; {listing(table.columns)}")
    return place


def text_candidates(cells: Sequence[Any], named: str | None) -> list[int]:
    names = (plain(named),) if named else _TEXT_NAMES
    wanted = {name.replace("_", "") for name in names}
    short = ((place, cell) for place, cell in enumerate(cells) if len(str(cell)) < 300)
    return [place for place, cell in short if plain(cell).replace("_", "") in wanted]


def text_column(table: Table) -> int:
    if table.options.text_column:
        return require(table, table.options.text_column)
    found = text_candidates(table.columns, None)
    if len(found) == 1:
        return found[0]
    if len(table.columns) == 1 and not table.headed:
        return 0
    problem = "more than one column that may hold the text" if found else "no usual text column"
    advice = "; for a comment a line, pass --input-format txt" * (len(table.columns) == 1)
    raise InputError(
        f"{table.name} has {problem}: {listing(table.columns)}. Name one with --text-column{advice}"
    )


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
        if sizes[place] * 2 >= fullest and stands_out and not is_title:
            return place
    return next((place for place, size in enumerate(sizes) if size * 2 > fullest), 0)


def _wordy(row: Row) -> bool:
    """Whether no cell is a number, which would mark a row of data."""
    return not any(str(cell).strip().isdigit() for cell in row)


def texts_of(table: Table, chunk: Chunk, column: int) -> list[str]:
    """Return a chunk's texts, with "" for a row that has none."""
    cells = chunk.column(column)
    return [
        cell if type(cell) is str and len(cell) <= MAX_CHARACTERS else _as_text(table, place, cell)
        for place, cell in zip(chunk.places, cells, strict=True)
    ]


def _as_text(table: Table, place: int, cell: Any) -> str:
    if isinstance(cell, str):
        table.broken(place, f"the text is over the limit of {MAX_CHARACTERS:,} characters")
    elif isinstance(cell, list | dict | bytes):
        table.broken(place, f"the text column holds a {type(cell).__name__}, not text")
    elif not (cell is None or cell is ABSENT or (isinstance(cell, float) and math.isnan(cell))):
        return str(cell)  # A spreadsheet takes the comment "42" for a number.
    return ""
