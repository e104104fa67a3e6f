"""Finding the files to read within folders."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from comity.errors import InputError
from comity.tables.formats import FORMATS, detect_format, open_table, split_name
from comity.tables.locations import Location
from comity.tables.streams import Source
from comity.tables.table import ReadOptions, log

RECEIPTS = ".comity"
"""The hidden folder that marks a folder of our outputs."""
_HIDDEN = re.compile(r"(^|/)([._]|~\$)")
# Our columns, as they end a CSV header or a JSON record. Version 0.2 wrote the first two.
_VALUE = r"(?:\": [\w.\"+-]+)?"
_NEXT = r"[,\t] ?\"?(?:comity_)*"
_OUR_COLUMNS = re.compile(
    rf"_score{_VALUE}{_NEXT}flagged{_VALUE}{_NEXT}supported{_VALUE}"
    rf"(?:{_NEXT}language{_VALUE}{_NEXT}action{_VALUE})?\}}?,?\s*$"
)


def find_files(addresses: Iterable[str]) -> list[tuple[Location, str]]:
    """Return each file named or within a named folder, with its name relative to that folder."""
    found = []
    for location in map(Location, addresses):
        found += _folder_files(location) if location.is_folder() else [(location, location.name)]
    return found


def format_of(location: Location) -> str | None:
    """Return the format that a file's name states or, failing that, that its start proves."""
    stem, named = split_name(location.name)
    # Dumps often have no format in their names, and a site's archive wraps its JSON in scripts.
    is_vague = PurePosixPath(stem).suffix in ("", ".js") or stem != location.name
    if named or not is_vague or not location.stamp():
        return named
    with suppress(InputError), location.reading() as path:
        found = detect_format(Source(path, str(location)), location.name, None)
        return {"json": "jsonl", "csv": None}.get(found, found)
    return None


def is_our_output(location: Location) -> bool:
    """Whether a file's last columns are those that `comity score` adds."""
    form = split_name(location.name)[1]
    with suppress(InputError):
        if form in ("parquet", "xlsx"):
            with open_table(location, ReadOptions()) as table:
                return bool(_OUR_COLUMNS.search(",".join(table.columns)))
        with location.reading() as path:
            start = next(Source(path, str(location)).utf8(2**18)).removeprefix(b"[\n")
        return bool(_OUR_COLUMNS.search(start.partition(b"\n")[0][-300:].decode(errors="replace")))
    return False


def _folder_files(folder: Location) -> list[tuple[Location, str]]:
    files = folder.contents()
    outputs = {name.partition(f"/{RECEIPTS}/")[0] for name in files if f"/{RECEIPTS}/" in name}
    shown = [name for name in files if not _HIDDEN.search(name)]
    if not (known := [name for name in shown if format_of(files[name])]):
        raise InputError(f"the folder {folder} has no file of {', '.join(FORMATS)}")
    if others := sorted({*shown} - {*known}):
        log.warning("%s: passing over %d other files, such as %s", folder, len(others), others[0])
    if folder.remote:  # Looking into each object would cost a download.
        ours = [name for name in known if name.startswith(tuple(f"{o}/" for o in outputs))]
    else:
        ours = [name for name in known if is_our_output(files[name])]
    if 0 < len(ours) < len(known):  # A folder of nothing else is meant to be read.
        log.warning("%s: passing over %d earlier outputs, such as %s", folder, len(ours), ours[0])
        known = sorted({*known} - {*ours})
    return [(files[name], name) for name in known]
