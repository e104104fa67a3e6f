"""What every file format is read as."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from comity.errors import InputError
from comity.tables.limits import CHUNK_BYTES, MAX_COLUMNS, TOO_WIDE, chunk_rows
from comity.tables.paths import FieldPath, Outline

log = logging.getLogger("comity")

Row = list[Any]


class Absent(Enum):
    """The cell of a column that a row does not have, as against one that holds null."""

    CELL = None


ABSENT = Absent.CELL


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    format: str | None = None
    """In place of what the file's name says."""
    encoding: str | None = None
    sheet: str | None = None
    skip_broken: bool = False
    header: bool = True


@dataclass
class Chunk(ABC):
    """Some rows of a table. They stay in the file's own form until a column is asked for."""

    places: list[int]
    """Each row's line or row number."""

    @abstractmethod
    def column(self, index: int) -> list[Any]:
        """Return a column's cells as Python values."""

    @abstractmethod
    def take(self, rows: list[int]) -> Chunk:
        """Return the given rows."""


@dataclass
class ColumnChunk(Chunk):
    columns: list[list[Any]]

    @classmethod
    def of_rows(cls, places: list[int], rows: list[Row]) -> ColumnChunk:
        return cls(places, list(map(list, zip(*rows, strict=True))))

    def column(self, index: int) -> list[Any]:
        return self.columns[index]

    def take(self, rows: list[int]) -> Chunk:
        places, *columns = ([cells[n] for n in rows] for cells in (self.places, *self.columns))
        return ColumnChunk(places, columns)


class Table(ABC):
    """A file's columns and rows. It can be read more than once."""

    unit = "line"
    columns: list[str]
    headed = False
    """Whether the columns come from a row of the file, which might be data by mistake."""
    titles = 0
    """How many rows above the header were passed over."""
    records_path: FieldPath = ()
    """Where the rows are in a JSON document."""
    escapes_bytes = False
    """Whether the format lets a writer spell text as its UTF-8 bytes, as some do in JSON."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name, self.options = name, options
        self.skipped: set[int] = set()

    @abstractmethod
    def chunks(self) -> Iterator[Chunk]:
        """Yield all rows, in chunks of bounded size."""

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Yield each row with its line or row number."""
        for chunk in self.chunks():
            columns = map(chunk.column, range(len(self.columns)))
            yield from zip(chunk.places, map(list, zip(*columns, strict=True)), strict=True)

    def outline(self) -> Outline:
        """Return the fields that may hold text, at any depth."""
        return Outline({(column,): 1 for column in self.columns})

    def at(self, place: int) -> str:
        return f"{self.name}, {self.unit} {place}"

    def broken(self, place: int, cause: str) -> None:
        """Stop at a row that cannot be read or, if asked to, report it and leave it out."""
        if place not in self.skipped:
            self.tolerate(place, cause, "left out")
            self.skipped.add(place)

    def tolerate(self, place: int, cause: str, outcome: str) -> None:
        if not self.options.skip_broken:
            raise InputError(f"{self.at(place)}: {cause}; mend it, or pass --skip-broken")
        log.warning("%s: %s; %s", self.at(place), cause, outcome)

    def _check_width(self, columns: int) -> None:
        if columns > MAX_COLUMNS:
            raise InputError(f"{self.name}: {TOO_WIDE}")

    def _chunked(self, rows: Iterable[tuple[int, Row]]) -> Iterator[Chunk]:
        places, held, size, most = [], [], 0, chunk_rows(len(self.columns))
        for place, row in rows:
            places.append(place)
            held.append(row)
            for cell in row:
                if type(cell) is str:
                    size += len(cell)
            if size > CHUNK_BYTES or len(held) == most:
                yield ColumnChunk.of_rows(places, held)
                places, held, size = [], [], 0
        if held:
            yield ColumnChunk.of_rows(places, held)
