"""JSON and JSONL."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import ijson
import simplejson

from comity.errors import InputError
from comity.tables.cells import as_json
from comity.tables.streams import Source, create
from comity.tables.table import ABSENT, ReadOptions, Row, Table

_decode = simplejson.JSONDecoder(parse_float=Decimal, allow_nan=True, strict=False).decode


class _Utf8:
    """A text stream as the bytes that the streaming parser reads."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


class Records(Table):
    """Objects, or bare strings: one a line, in an array, or in an array under an object's key."""

    def __init__(self, source: Source, options: ReadOptions, *, lines: bool) -> None:
        super().__init__(source.name, options)
        self._source = source
        self._prefix = None if lines else self._find_records()
        self.unit = "line" if self._prefix is None else "record"
        # Any record may bring a new key, and a header has to know them all.
        keys: dict[str, Any] = {}
        for _, record in self._records():
            keys |= record
        self.columns = list(keys) or [options.text_column or "text"]

    def rows(self) -> Iterator[tuple[int, Row]]:
        for place, record in self._records():
            yield place, [record.get(column, ABSENT) for column in self.columns]

    def _records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        for place, value in self._lines() if self._prefix is None else self._items():
            if isinstance(value, dict):
                yield place, value
            elif isinstance(value, str) or value is None:
                yield place, {self.options.text_column or "text": value}
            else:
                self.broken(place, "it is not a JSON object or string")

    def _lines(self) -> Iterator[tuple[int, Any]]:
        with self._source.text(newline=None) as lines:
            for number, line in enumerate(lines, 1):
                if not line.isspace():
                    try:
                        yield number, _decode(line)
                    except (ValueError, RecursionError, ArithmeticError) as error:
                        self.broken(
                            number, f"it is not valid JSON ({getattr(error, 'msg', error)})"
                        )

    def _items(self) -> Iterator[tuple[int, Any]]:
        count = 0
        with self._source.text() as text:
            try:
                for count, item in enumerate(ijson.items(_Utf8(text), self._prefix), 1):
                    yield count, item
            except ijson.JSONError as error:
                cause = str(error).splitlines()[0]
                raise InputError(f"{self.at(count + 1)}: it is not valid JSON ({cause})") from error

    def _find_records(self) -> str | None:
        """Return the path to the records of a JSON document; None if it is really JSONL."""
        arrays: dict[str, None] = {}
        with self._source.text() as text:
            try:
                for prefix, event, _ in ijson.parse(_Utf8(text)):
                    if (prefix, event) == ("", "start_array"):
                        return "item"
                    if event == "start_map" and prefix.partition(".")[2] == "item":
                        arrays[prefix] = None
            except ijson.JSONError:
                return next(iter(arrays), None) if self._is_one_document() else None
        if len(arrays) > 1:
            names = ", ".join(prefix.removesuffix(".item") for prefix in arrays)
            raise InputError(f"{self.name} holds several lists ({names}); save the one to score")
        return next(iter(arrays), "")

    def _is_one_document(self) -> bool:
        with self._source.text() as text:
            return not text.readline().rstrip().endswith("}")


def write_records(path: Path, columns: list[str], chunks: Iterable[list[Row]], lines: bool) -> None:
    first, later, end = ("", "\n", "\n") if lines else ("[\n", ",\n", "\n]\n")
    started = False
    with create(path) as file:
        for rows in chunks:
            pairs = (zip(columns, row, strict=True) for row in rows)
            records = ({key: cell for key, cell in row if cell is not ABSENT} for row in pairs)
            file.write((later if started else first) + later.join(map(as_json, records)))
            started = True
        file.write(end if started else "" if lines else "[]\n")
