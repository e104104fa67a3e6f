"""Finding where a table keeps its text, and reading each row's texts."""

from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any

from comity.errors import InputError
from comity.scoring.inputs import MAX_CHARACTERS
from comity.tables import names
from comity.tables.columns import find, listing, quoted, require
from comity.tables.nested import texts_at, thread_texts
from comity.tables.paths import FieldPath, dotted, in_thread, keys_of, prefix_named
from comity.tables.table import Chunk, Table, log


@dataclass(frozen=True)
class TextField:
    """Where a row's texts are."""

    paths: list[tuple[int, FieldPath]]
    """A column, and the keys to follow inside its cells."""
    threads: list[int] | None = None
    """The other columns that hold replies; None if replies do not count."""

    @property
    def columns(self) -> list[int]:
        return list(dict.fromkeys([*(column for column, _ in self.paths), *(self.threads or ())]))


@dataclass(frozen=True)
class RowTexts:
    """A chunk's texts, in order. Each row has at least one: "" if it has no other."""

    texts: list[str]
    starts: list[int] | None = None
    """Where each row's texts start; None if each row has exactly one."""
    unreadable: int = 0
    """How many rows have "" in place of something that cannot be scored."""


def text_column(table: Table) -> TextField:
    """Return the field that the user named, or else the one with a usual name."""
    if named := table.options.text_column:
        each = [named] if find(table, named) is not None else named.split(",")
        return TextField([_named(table, name.strip() or name) for name in each])
    outline = table.outline()
    paths, ambiguous = outline.text_paths()
    if ambiguous:
        raise InputError(
            f"{table.name} has more than one column that may hold the text: "
            f"{quoted(_full_names(table, paths))}. Name one with --text-column"
        )
    if not paths and len(table.columns) == 1 and not table.headed:
        paths = [path for path in outline.strings if len(keys_of(path)) == 1]
    if not paths:
        advice = "; for a comment a line, pass --input-format txt" * (
            len(table.columns) == 1 and table.headed
        )
        advice += "; if its first row is data, pass --no-header" * table.headed
        raise InputError(
            f"{table.name} has no usual text column: {_fields(table)}. "
            f"Name one with --text-column{advice}"
        )
    others = [p for p in outline.likely() if outline.strings[p] and not in_thread(p)]
    chosen = _full_names(table, paths)
    if unread := [name for name in _full_names(table, others) if name not in chosen]:
        log.info(
            "%s: the text is %s; to judge %s too, list them all in --text-column",
            *(table.name, quoted(chosen), quoted(unread)),
        )
    keys = dict.fromkeys(map(keys_of, paths))
    beside = {path[0] for path in outline.strings} - {path[0] for path in keys}
    replies = [name for name in sorted(beside) if names.bare(name) in names.THREADS]
    threads = [] if table.headed else [require(table, name) for name in replies]
    return TextField([(require(table, path[0]), path[1:]) for path in keys], threads)


def has_text(table: Table) -> bool:
    outline, named = table.outline(), table.options.text_column
    if not named:
        return bool(outline.text_paths()[0])
    return any(outline.named(_within_record(table, name)) for name in (named, *named.split(",")))


def row_texts(table: Table, chunk: Chunk, field: TextField) -> RowTexts:
    cells = {column: chunk.column(column) for column in field.columns}
    first = cells[field.columns[0]]
    replies = (cell for column in field.threads or () for cell in cells[column])
    has_replies = any(cell and isinstance(cell, list | dict) for cell in replies)
    if len(field.paths) == 1 and not field.paths[0][1] and not has_replies:
        if set(map(type, first)) == {str} and max(map(len, first)) <= MAX_CHARACTERS:
            return RowTexts(_repaired(table, first))
        # One empty cell should not slow all the others.
        ready = [type(cell) is str and len(cell) <= MAX_CHARACTERS for cell in first]
    else:
        ready = [False] * len(first)
    rows = [
        [first[row]] if ready[row] else _texts_of_row(table, field, place, cells, row)
        for row, place in enumerate(chunk.places)
    ]
    texts = _repaired(table, list(chain.from_iterable(row or [""] for row in rows)))
    starts = list(accumulate((len(row) or 1 for row in rows[:-1]), initial=0))
    return RowTexts(texts, starts if len(texts) > len(rows) else None, rows.count([]))


def texts_of(table: Table, chunk: Chunk, field: TextField) -> list[str]:
    """Return one text for each row: its texts as paragraphs, or "" if it has none."""
    found = row_texts(table, chunk, field)
    if found.starts is None:
        return found.texts
    spans = pairwise([*found.starts, len(found.texts)])
    return ["\n\n".join(found.texts[start:end]) for start, end in spans]


def _texts_of_row(
    table: Table, field: TextField, place: int, cells: dict[int, list[Any]], row: int
) -> list[str]:
    """Return a row's distinct texts: [""] if it has none, and [] if they cannot be scored."""
    found, fault = [], None
    for column, path in field.paths:
        cell = cells[column][row]
        found += texts_at(cell, table.columns[column], path, threads=field.threads is not None)
        if cell and not path and isinstance(cell, dict | bytes):
            fault = f"the text column holds a {type(cell).__name__}, not text"
    for column in field.threads or ():
        found += thread_texts(cells[column][row], table.columns[column])
    if found:
        too_long = max(map(len, found)) > MAX_CHARACTERS
        fault = f"the text is over the limit of {MAX_CHARACTERS:,} characters" if too_long else None
    if fault:
        table.tolerate(place, fault, "not scored")
        return []
    return list(dict.fromkeys(text for text in found if text.strip())) or [""]


def _repaired(table: Table, texts: list[str]) -> list[str]:
    if not table.escapes_bytes:
        return texts
    return [text if text.isascii() else _unescaped(text) for text in texts]


def _unescaped(text: str) -> str:
    """Undo JSON that escapes each byte of UTF-8 as a character, such as \\u00c3\\u00a9 for "é"."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def _named(table: Table, name: str) -> tuple[int, FieldPath]:
    for wanted in (_within_record(table, name), name):
        if (column := find(table, wanted)) is not None:
            return column, ()
        for path in table.outline().named(wanted):
            first, *rest = prefix_named(path, wanted)
            return require(table, first), tuple(rest)
    raise InputError(f"{table.name} has no column {name!r}; {_fields(table)}")


def _within_record(table: Table, name: str) -> str:
    """Return a path from the top of a document as one from the top of a record."""
    steps, depth = name.split("."), len(keys_of(table.records_path))
    if not depth or not prefix_named(table.records_path, ".".join(steps[:depth])):
        return name
    return ".".join(steps[depth:]) or "text"


def _full_names(table: Table, paths: list[FieldPath]) -> list[str]:
    return list(dict.fromkeys(dotted(table.records_path + path) for path in paths))


def _fields(table: Table) -> str:
    outline = table.outline()
    return listing(_full_names(table, [*outline.strings, *outline.others]))
