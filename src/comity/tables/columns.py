"""Finding columns by name."""

from collections.abc import Sequence

from comity.errors import InputError
from comity.tables.names import plain
from comity.tables.table import Table

_SHOWN = 30


def quoted(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:120]) for name in names[:_SHOWN])
    return shown + ", ..." * (len(names) > _SHOWN)


def listing(columns: Sequence[str]) -> str:
    return f"its columns are {quoted(columns)}" if columns else "it is empty"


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
