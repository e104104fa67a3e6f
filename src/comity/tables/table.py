"""What every file format is read as."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from comity.errors import InputError

log = logging.getLogger("comity")

Row = list[Any]
_CHUNK_ROWS, _CHUNK_CHARACTERS = 8192, 4_000_000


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


@dataclass
class Chunk:
    """Some rows of a table, with the line or row number of each."""

    rows: list[Row]
    places: list[int]

    def column(self, index: int) -> list[Any]:
        return [row[index] for row in self.rows]


class Table(ABC):
    """A file's columns and rows. It can be read more than once."""

    unit = "line"
    columns: list[str]
    headed = False
    """Whether the columns come from a row of the file, which might be data by mistake."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name, self.options = name, options
        self.skipped: set[int] = set()

    @abstractmethod
    def rows(self) -> Iterator[tuple[int, Row]]:
        """Yield each row with its line or row number."""

    def chunks(self) -> Iterator[Chunk]:
        chunk, size = Chunk([], []), 0
        for place, row in self.rows():
            chunk.rows.append(row)
            chunk.places.append(place)
            for cell in row:
                if type(cell) is str:
                    size += len(cell)
            if size > _CHUNK_CHARACTERS or len(chunk.rows) == _CHUNK_ROWS:
                yield chunk
                chunk, size = Chunk([], []), 0
        if chunk.rows:
            yield chunk

    def at(self, place: int) -> str:
        return f"{self.name}, {self.unit} {place}"

    def broken(self, place: int, cause: str) -> None:
        """Stop at a row that cannot be read or, if asked to, report it and go on."""
        if not self.options.skip_broken:
            raise InputError(f"{self.at(place)}: {cause}; mend it, or pass --skip-broken")
        if place not in self.skipped:
            self.skipped.add(place)
            log.warning("%s: %s; skipped", self.at(place), cause)
