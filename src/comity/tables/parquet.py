"""Parquet. From Parquet to Parquet, the user's columns pass through untouched."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema
from arro3.io import read_parquet, write_parquet

from comity.errors import InputError
from comity.tables import table
from comity.tables.cells import as_text, encodable
from comity.tables.streams import Source
from comity.tables.table import ABSENT, Chunk, ReadOptions, Row

_BATCH_ROWS, _GROUP_ROWS = 4096, 65_536
_TYPES = {"bool": DataType.bool(), "int": DataType.int64(), "float": DataType.float64()}


class ArrowChunk(Chunk):
    """Makes Python values only of the columns that are asked for."""

    def __init__(self, batch: RecordBatch, first: int) -> None:
        self.batch, self.places = batch, list(range(first, first + batch.num_rows))

    def column(self, index: int) -> list[Any]:
        return _values(self.batch.column(index))

    @cached_property
    def rows(self) -> list[Row]:  # type: ignore[override]
        return list(map(list, zip(*map(_values, self.batch.columns), strict=True)))


def _values(array: Any) -> list[Any]:
    values: list[Any] = array.to_pylist()
    if DataType.is_timestamp(array.type) and array.type.time_unit == "ns":
        ticks: list[Any] = array.cast(DataType.int64()).to_pylist()
        if any(tick and tick % 1000 for tick in ticks):  # Finer than Python's times.
            zone = "Z" if array.type.tz else ""
            return [None if t is None else f"{np.datetime64(t, 'ns')}{zone}" for t in ticks]
    return values


class Parquet(table.Table):
    unit = "row"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        self._path = source.path
        try:
            self.schema = read_parquet(self._path).schema
        except BaseException as error:
            raise self._unreadable(error) from error
        self.columns = self.schema.names

    def rows(self) -> Iterator[tuple[int, Row]]:
        for chunk in self.chunks():
            yield from zip(chunk.places, chunk.rows, strict=True)

    def chunks(self) -> Iterator[Chunk]:
        batches, first = iter(read_parquet(self._path, batch_size=_BATCH_ROWS)), 1
        while True:
            try:
                batch = next(batches)
            except StopIteration:
                return
            except BaseException as error:
                raise self._unreadable(error) from error
            yield ArrowChunk(batch, first)
            first += batch.num_rows

    def _unreadable(self, error: BaseException) -> BaseException:
        # The library reports some damage as a panic, which is not an Exception.
        if isinstance(error, KeyboardInterrupt | SystemExit):
            return error
        return InputError(f"{self.name} is not a readable Parquet file: {error}")


def column_types(source: table.Table) -> list[DataType]:
    """Return the Arrow type that holds each column without loss: text, failing all else."""
    if isinstance(source, Parquet):
        return source.schema.types
    kinds: list[set[str]] = [set() for _ in source.columns]
    for _, row in source.rows():
        for found, cell in zip(kinds, row, strict=True):
            found.add(_kind(cell))
        if all("text" in found for found in kinds):
            break
    return [_common_type(found - {"null"}) for found in kinds]


def _kind(cell: Any) -> str:
    if cell is None or cell is ABSENT:
        return "null"
    if isinstance(cell, bool):
        return "bool"
    if isinstance(cell, int):
        return "int" if abs(cell) <= 2**53 else "long" if abs(cell) < 2**63 else "text"
    exact = isinstance(cell, Decimal) and Decimal(repr(float(cell))) == cell
    return "float" if exact or isinstance(cell, float) else "text"


def _common_type(kinds: set[str]) -> DataType:
    for name, held in (("bool", {"bool"}), ("int", {"int", "long"}), ("float", {"int", "float"})):
        if kinds and kinds <= held:
            return _TYPES[name]
    return DataType.string()


def as_array(cells: Sequence[Any], kind: DataType) -> Array:
    convert: Any = (lambda cell: encodable(as_text(cell))) if kind == DataType.string() else None
    convert = float if kind == DataType.float64() else convert
    values = [None if c is None or c is ABSENT else convert(c) if convert else c for c in cells]
    return Array(values, kind)


def write_batches(path: Path, fields: list[Field], batches: Iterable[list[Array]]) -> None:
    """Write batches of columns as they come."""
    schema = Schema(fields)
    failure: list[BaseException] = []

    # An error must not pass through the library, which would flatten it to a message.
    def guarded() -> Iterator[RecordBatch]:
        try:
            for arrays in batches:
                yield RecordBatch.from_arrays(arrays, schema=schema)
        except BaseException as error:
            failure.append(error)

    stream = RecordBatchReader.from_batches(schema, guarded())
    write_parquet(stream, path, compression="snappy", max_row_group_size=_GROUP_ROWS)
    if failure:
        raise failure[0]
