"""Writing the user's rows with our columns added."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from comity.errors import InputError
from comity.tables.columns import plain
from comity.tables.delimited import write_delimited
from comity.tables.records import write_records
from comity.tables.table import ABSENT, Chunk, Row, Table, log

Key = tuple[str, int]
"""A column's name, and how many columns of that name come before it."""


@dataclass(frozen=True)
class Added:
    """Our columns for one chunk of a table."""

    table: Table
    chunk: Chunk
    columns: list[list[Any]]


def write_scored(
    path: Path,
    form: str,
    tables: Sequence[Table],
    ours: dict[str, type],
    parts: Iterable[Added],
    *,
    defuse: bool = True,
) -> None:
    """Write every column that any table has, then `ours`."""
    keys = list(dict.fromkeys(key for table in tables for key in _keys(table)))
    names = [name for name, _ in keys]
    names += _free_names(list(ours), names)
    if form in ("json", "jsonl", "parquet") and (twice := [key for key in keys if key[1]]):
        raise InputError(f"{form} cannot hold two columns called {twice[0][0]!r}; rename one")
    if form == "parquet":
        _write_parquet(
            path, tables, keys, dict(zip(names[len(keys) :], ours.values(), strict=True)), parts
        )
        return
    chunks = (_rows(part, keys) for part in parts)
    if form == "xlsx":
        from comity.tables.workbook import write_workbook

        write_workbook(path, names, chunks)
    elif form in ("json", "jsonl"):
        write_records(path, names, chunks, form == "jsonl")
    else:
        write_delimited(path, names, chunks, "\t" if form == "tsv" else ",", defuse=defuse)


def _keys(table: Table) -> list[Key]:
    seen: Counter[str] = Counter()
    keys = []
    for name in table.columns:
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys


def _places(table: Table, keys: list[Key]) -> list[int | None]:
    places = {key: place for place, key in enumerate(_keys(table))}
    return [places.get(key) for key in keys]


def _free_names(ours: list[str], theirs: list[str]) -> list[str]:
    taken, names = set(map(plain, theirs)), []
    for wanted in ours:
        name = wanted
        while plain(name) in taken:
            name = f"comity_{name}"
        if name != wanted:
            log.info("the input has a column %r, so ours is %r", wanted, name)
        names.append(name)
        taken.add(plain(name))
    return names


def _rows(part: Added, keys: list[Key]) -> list[Row]:
    rows, places = part.chunk.rows, _places(part.table, keys)
    if places != list(range(len(keys))):
        rows = [[ABSENT if place is None else row[place] for place in places] for row in rows]
    return [
        [*row, *added] for row, added in zip(rows, zip(*part.columns, strict=True), strict=True)
    ]


def _write_parquet(
    path: Path,
    tables: Sequence[Table],
    keys: list[Key],
    ours: dict[str, type],
    parts: Iterable[Added],
) -> None:
    from arro3.core import Array, DataType, Field

    from comity.tables.parquet import ArrowChunk, as_array, column_types, write_batches

    found = [dict(zip(_keys(table), column_types(table), strict=True)) for table in tables]
    plain_types = (DataType.bool(), DataType.int64(), DataType.float64())
    kinds = []
    for key in keys:  # Where files disagree on a column's type, text holds both.
        each = [types[key] for types in found if key in types]
        alike = all(kind == each[0] for kind in each)
        keeps = alike and (len(each) == len(found) or each[0] in plain_types)
        kinds.append(each[0] if keeps else DataType.string())
    added = [DataType.bool() if kind is bool else DataType.float64() for kind in ours.values()]

    def array(chunk: Chunk, place: int | None, kind: DataType) -> Array:
        if place is None:
            return as_array([None] * len(chunk.places), kind)
        if isinstance(chunk, ArrowChunk) and chunk.batch.column(place).type == kind:
            return chunk.batch.column(place)
        return as_array(chunk.column(place), kind)

    def batches() -> Iterator[list[Array]]:
        for part in parts:
            places = zip(_places(part.table, keys), kinds, strict=True)
            theirs = [array(part.chunk, place, kind) for place, kind in places]
            yield theirs + list(map(Array, part.columns, added))

    names = [*(name for name, _ in keys), *ours]
    write_batches(path, list(map(Field, names, kinds + added)), batches())
