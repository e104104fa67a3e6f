"""Choosing a file's format, and opening it as a table. Every command reads through here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from comity.errors import InputError
from comity.tables.delimited import Delimited, Lines
from comity.tables.headers import text_candidates
from comity.tables.json_scanner import ASSIGNMENT
from comity.tables.locations import Location
from comity.tables.records import Records
from comity.tables.streams import COMPRESSIONS, Source
from comity.tables.table import ReadOptions, Table

FORMATS = ("csv", "tsv", "json", "jsonl", "parquet", "xlsx", "txt")
_SUFFIXES = {f".{name}": name for name in FORMATS}
_SUFFIXES |= {".tab": "tsv", ".ndjson": "jsonl", ".pq": "parquet", ".xlsm": "xlsx"}
_JSON = re.compile(rf'(?:{ASSIGNMENT.pattern})?\s*(?:\{{\s*["}}]|\[\s*["{{\[\]])')
_UNREAD_SIGNATURES = {
    rb"\xd0\xcf\x11\xe0": "an old or encrypted workbook",
    rb"%PDF-\d": "PDF",
    rb"SQLite format 3\0": "a SQLite database",
    rb"Obj\x01": "Avro",
    rb"ARROW1\0": "Arrow",
    rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]": "an archive",
}
_UNREAD_STARTS = {r"(?i)\s*<(?:!doctype html|html[\s>])": "HTML", r"\s*<\?xml\s": "XML"}
_UNREAD_SUFFIXES = (".xml", ".html", ".htm", ".yaml", ".yml", ".sql", ".orc", ".docx", ".mbox")


def split_name(name: str) -> tuple[str, str | None]:
    """Return a file's name without its format's and compression's suffixes, and the format."""
    path = PurePosixPath(name)
    if path.suffix.lower() in COMPRESSIONS:
        path = path.with_suffix("")
    found = _SUFFIXES.get(path.suffix.lower())
    return str(path.with_suffix("") if found else path), found


@contextmanager
def open_table(location: Location, options: ReadOptions) -> Iterator[Table]:
    with location.reading() as path:
        name = "standard input" if location.standard else str(location)
        source = Source(path, name, options.encoding)
        form = options.format or detect_format(source, location.name, options.text_column)
        start = "" if form in ("parquet", "xlsx") else source.start()
        if start.count("\0") * 4 > len(start) or "\0" in start[:2]:
            raise InputError(f"{name} is not UTF-8 text; for UTF-16, pass --encoding utf-16-le")
        yield _table(source, form, options)


def detect_format(source: Source, name: str, text_column: str | None) -> str:
    stem, named = split_name(name)
    with source.binary() as stream:
        signature = stream.read(264)
    unread = [kind for start, kind in _UNREAD_SIGNATURES.items() if re.match(start, signature)]
    if not named and (suffix := PurePosixPath(stem).suffix.lower()) in _UNREAD_SUFFIXES:
        unread.append(suffix[1:].upper())
    if not unread and (found := {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}.get(signature[:4])):
        return found
    start = "" if unread else source.start()
    unread += [kind for pattern, kind in _UNREAD_STARTS.items() if re.match(pattern, start)]
    if not named and re.match(r"\s*<[\w:-]+[\s>]", start):
        unread.append("XML")
    if unread:
        raise InputError(
            f"{source.name} is {unread[0]}, which is not read; "
            f"convert it to one of {', '.join(FORMATS)}"
        )
    if named == "txt":  # Excel saves a tab-separated table under that name.
        cells = start.partition("\n")[0].strip().split("\t")
        return "tsv" if len(cells) > 1 and text_candidates(cells, text_column) else "txt"
    return named or ("json" if _JSON.match(start) else "csv")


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
