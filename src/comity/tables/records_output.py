"""Writing JSON and JSONL."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from comity.tables.cells import as_json
from comity.tables.record_chunk import RecordChunk, extended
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
    fields = {f"field{n}": name for n, name in enumerate(added)}
    our_part = msgspec.defstruct("Added", fields, rename=fields, gc=False)
    started = False
    with create(path) as file:
        for records, columns in chunks:
            # All of a chunk's additions in one call: [{"a": 1}, {"a": 2}], and then cut apart.
            ours = msgspec.json.encode(list(map(our_part, *columns, strict=True)))
            members = msgspec.json.format(ours, indent=0).decode()[2:-2].split("}, {")
            file.write(later if started else first)
            file.write(encoded(list(map(extended, records, members, strict=True)), later))
            started = True
        file.write(end if started else b"" if lines else b"[]\n")
