"""Writing the user's rows with our columns added."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from comity.errors import InputError
from comity.tables.delimited_output import write_columns
from comity.tables.limits import MAX_COLUMNS, TOO_WIDE
from comity.tables.names import plain
from comity.tables.records_output import as_records, write_records
from comity.tables.table import ABSENT, Chunk, Table, log

Key = tuple[str, int]
"""A column's name, and how many columns of that name come before it."""


class Added(NamedTuple):
    """Our columns for one chunk of a table, which has at least one row."""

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
    places = {table: _places(table) for table in tables}
    keys = list(dict.fromkeys(key for table in tables for key in places[table]))
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"the inputs' columns cannot go in one file: {TOO_WIDE}")
    if form in ("json", "jsonl", "parquet") and (twice := [key for key in keys if key[1]]):
        raise InputError(f"{form} cannot hold two columns called {twice[0][0]!r}; rename one")
    layouts = {table: list(map(places[table].get, keys)) for table in tables}
    theirs = [name for name, _ in keys]
    added = _free_names(list(ours), theirs)

    def columns(part: Added) -> list[list[Any]]:
        absent, layout = [ABSENT] * len(part.chunk.places), layouts[part.table]
        return [absent if n is None else part.chunk.column(n) for n in layout] + part.columns

    if form == "parquet":  # Each of these libraries takes a while to load.
        from comity.tables.parquet_output import write_scored_parquet

        kinds = dict(zip(added, ours.values(), strict=True))
        write_scored_parquet(path, theirs, layouts, kinds, parts)
    elif form == "xlsx":
        from comity.tables.workbook_output import write_workbook

        rows = (row for part in parts for row in zip(*columns(part), strict=True))
        write_workbook(path, theirs + added, rows)
    elif form in ("json", "jsonl"):
        records = ((as_records(part.chunk, part.table.columns), part.columns) for part in parts)
        write_records(path, added, records, form == "jsonl")
    else:
        separator = "\t" if form == "tsv" else ","
        write_columns(path, theirs + added, map(columns, parts), separator, defuse=defuse)


def _places(table: Table) -> dict[Key, int]:
    seen: Counter[str] = Counter()
    places = {}
    for place, name in enumerate(table.columns):
        places[name, seen[name]] = place
        seen[name] += 1
    return places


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
