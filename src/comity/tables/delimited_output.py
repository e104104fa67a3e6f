"""Writing CSV and TSV, a column at a time."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from comity.tables.cells import as_text, number_texts
from comity.tables.streams import create, encoded
from comity.tables.table import Row

# Quotes already there count, so that taking one off always gives the cell back.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠].)", re.DOTALL)
_NUMBER = re.compile(r"[+-]\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?%?")
_ONLY_WORDS = re.compile(r"[A-Za-z0-9_ .:/]*")


def write_delimited(
    path: Path, columns: list[str], chunks: Iterable[list[Row]], separator: str, *, defuse: bool
) -> None:
    """Write rows. With `defuse`, a cell that would run as a formula gets a leading quote."""
    by_column = (list(zip(*rows, strict=True)) for rows in chunks if rows)
    write_columns(path, columns, by_column, separator, defuse=defuse)


def write_columns(
    path: Path,
    columns: list[str],
    chunks: Iterable[Sequence[Sequence[Any]]],
    separator: str,
    *,
    defuse: bool,
) -> None:
    """As `write_delimited`, with each chunk given as its columns."""
    with create(path) as file:
        file.write(encoded([separator.join(_cells(columns, separator, defuse)), ""], b"\r\n"))
        for chunk in chunks:
            cells = [_cells(column, separator, defuse) for column in chunk]
            file.write(encoded([*map(separator.join, zip(*cells, strict=True)), ""], b"\r\n"))


def restored(cell: str) -> str:
    """Undo `defuse`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cells(values: Sequence[Any], separator: str, defuse: bool) -> Sequence[str]:
    kinds = set(map(type, values))
    if (numbers := number_texts(values, kinds)) is not None:
        return numbers
    texts = values if kinds == {str} else [v if type(v) is str else as_text(v) for v in values]
    if max(map(len, texts)) < 40 and _ONLY_WORDS.fullmatch("".join(texts)):  # Ids, names and kinds.
        return texts
    if defuse:
        texts = ["'" + t if _FORMULA.match(t) and not _NUMBER.fullmatch(t) else t for t in texts]
    # Unlike csv.writer, this quotes semicolons too: many spreadsheets split cells at them.
    return [
        '"' + text.replace('"', '""') + '"'
        if separator in text or '"' in text or "\n" in text or "\r" in text or ";" in text
        else text
        for text in texts
    ]
