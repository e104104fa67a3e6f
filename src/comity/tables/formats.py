"""Choosing a file's format, and opening it as a table. Every command reads through here."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from comity.errors import InputError
from comity.tables.columns import text_candidates
from comity.tables.delimited import Delimited, Lines
from comity.tables.locations import Location
from comity.tables.records import Records
from comity.tables.streams import COMPRESSIONS, Source
from comity.tables.table import ReadOptions, Table, log

FORMATS = ("csv", "tsv", "json", "jsonl", "parquet", "xlsx", "txt")
_SUFFIXES = {f".{name}": name for name in FORMATS}
_SUFFIXES |= {".tab": "tsv", ".ndjson": "jsonl", ".pq": "parquet", ".xlsm": "xlsx"}


def split_name(name: str) -> tuple[str, str | None]:
    """Return a file's name without its format's and compression's suffixes, and the format."""
    path = PurePosixPath(name)
    if path.suffix.lower() in COMPRESSIONS:
        path = path.with_suffix("")
    found = _SUFFIXES.get(path.suffix.lower())
    return str(path.with_suffix("") if found else path), found


def find_files(addresses: Iterable[str]) -> list[tuple[Location, str]]:
    """Return each file named or within a named folder, with its name relative to that folder."""
    found = []
    for location in map(Location, addresses):
        if (names := location.contents()) is None:
            found.append((location, location.name))
            continue
        shown = [n for n in names if not any(p.startswith((".", "_", "~$")) for p in n.split("/"))]
        if not (known := [name for name in shown if split_name(name)[1]]):
            raise InputError(f"the folder {location} has no file of {', '.join(FORMATS)}")
        if others := sorted({*shown} - {*known}):
            log.warning(
                "%s: passing over %d other files, such as %s", location, len(others), others[0]
            )
        found += [(location / name, name) for name in known]
    return found


@contextmanager
def open_table(location: Location, options: ReadOptions) -> Iterator[Table]:
    with location.reading() as path:
        source = Source(
            path, "standard input" if location.standard else str(location), options.encoding
        )
        yield _table(source, options.format or _format_of(source, location.name, options), options)


def _format_of(source: Source, name: str, options: ReadOptions) -> str:
    with source.binary() as stream:
        start = stream.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{source.name} is an old or encrypted workbook; save it as xlsx or CSV")
    if found := {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}.get(start):
        return found
    if (found := split_name(name)[1]) not in (None, "txt"):
        return str(found)
    with source.text() as text:
        line = text.readline(4096).strip()
    if found is None and line.replace(" ", "")[:2] in ('{"', "[{", '["', "[", "{"):
        return "json"
    if found == "txt":  # Excel saves a tab-separated table under that name.
        cells = line.split("\t")
        return "tsv" if len(cells) > 1 and text_candidates(cells, options.text_column) else "txt"
    return "csv"


def _table(source: Source, name: str, options: ReadOptions) -> Table:
    if name == "parquet":  # Each of these libraries takes a while to load.
        from comity.tables.parquet import Parquet

        return Parquet(source, options)
    if name == "xlsx":
        from comity.tables.workbook import Workbook

        return Workbook(source, options)
    if name in ("json", "jsonl"):
        return Records(source, options, lines=name == "jsonl")
    return Lines(source, options) if name == "txt" else Delimited(source, options)
