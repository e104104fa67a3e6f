"""Writing JSON and JSONL."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from comity.tables.cells import as_json, number_texts
from comity.tables.records import RecordChunk, extended
from comity.tables.streams import create, encoded
from comity.tables.table import ABSENT, Chunk


def as_records(chunk: Chunk, columns: list[str]) -> list[str]:
    """Return each row as a JSON object."""
    if isinstance(chunk, RecordChunk):
        return chunk.records
    rows = zip(*map(chunk.column, range(len(columns))), strict=True)
    pairs = (zip(columns, row, strict=True) for row in rows)
    return [as_json({key: cell for key, cell in row if cell is not ABSENT}) for row in pairs]


def write_records(
    path: Path, added: list[str], chunks: Iterable[tuple[list[str], list[list[Any]]]], lines: bool
) -> None:
    """Write chunks of JSON objects, each chunk with the columns that `added` names."""
    first, later, end = (b"", b"\n", b"\n") if lines else (b"[\n", b",\n", b"\n]\n")
    members = ", ".join(as_json(name).replace("%", "%%") + ": %s" for name in added)
    started = False
    with create(path) as file:
        for records, columns in chunks:
            ours = map(members.__mod__, zip(*map(_as_json, columns), strict=True))
            file.write(later if started else first)
            file.write(encoded(list(map(extended, records, ours)), later))
            started = True
        file.write(end if started else b"" if lines else b"[]\n")


def _as_json(values: Sequence[Any]) -> list[str]:
    if (numbers := number_texts(values, set(map(type, values)), "null")) is not None:
        return numbers
    distinct = {value: as_json(value) for value in set(values)}
    return list(map(distinct.__getitem__, values))
