"""Reading Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from arro3.core import Array, DataType, RecordBatch, Schema
from arro3.core import Table as ArrowTable
from arro3.io import read_parquet

from comity.errors import ComityError, InputError
from comity.tables.int96 import batch_reader
from comity.tables.limits import CHUNK_BYTES, MAX_ROW_BYTES, TOO_LONG, chunk_rows
from comity.tables.paths import ITEM, FieldPath, Outline
from comity.tables.streams import Source
from comity.tables.table import Chunk, ReadOptions, Table

# A file does not say how large its rows are once unpacked, so they are read a few at a time.
# Fewest in a small file, where that costs little and a few bytes may stand for huge cells.
_LEAST_ROWS, _MOST_ROWS, _FILE_BYTES_A_ROW = 4, 64, 2**17


@dataclass
class ArrowChunk(Chunk):
    batch: RecordBatch
    file_name: str

    def column(self, index: int) -> list[Any]:
        array = self.batch.column(index)
        try:
            return _values(array)
        except (ValueError, OverflowError, KeyError) as error:
            if DataType.is_temporal(array.type):  # A year or time zone that Python lacks.
                texts: Any = array.cast(DataType.string()).to_pylist()
                if texts.count(None) == array.null_count:
                    return list(texts)
            name = self.batch.schema.names[index]
            raise InputError(
                f"{self.file_name}: the column {name!r} cannot be written as text ({error}); "
                "write Parquet"
            ) from error

    def take(self, rows: list[int]) -> Chunk:
        batch = self.batch.take(Array(rows, DataType.int64()))
        return ArrowChunk([self.places[row] for row in rows], batch, self.file_name)


class Parquet(Table):
    unit = "row"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source.name, options)
        in_proportion = source.path.stat().st_size // _FILE_BYTES_A_ROW
        self._batch_rows = min(max(in_proportion, _LEAST_ROWS), _MOST_ROWS)
        with self._reading():
            stored = read_parquet(source.path).schema
            self.columns = stored.names
            self._check_width(len(self.columns))
            self._read = batch_reader(source.path, stored)
            self.schema: Schema = self._read(1).schema.with_metadata(stored.metadata)

    def outline(self) -> Outline:
        outline = Outline()
        for name, kind in zip(self.columns, self.schema.types, strict=True):
            _add_fields(outline, (name,), kind)
        return outline

    def chunks(self) -> Iterator[Chunk]:
        first, most = 1, chunk_rows(len(self.columns))
        waiting, rows, size = [], 0, 0
        for batch, batch_size in self._batches():
            if batch_size > MAX_ROW_BYTES * batch.num_rows:
                raise InputError(f"{self.at(first + rows)}: {TOO_LONG}")
            waiting.append(batch)
            rows, size = rows + batch.num_rows, size + batch_size
            if size > CHUNK_BYTES or rows >= most:
                yield self._joined(waiting, first)
                first, waiting, rows, size = first + rows, [], 0, 0
        if rows:
            yield self._joined(waiting, first)

    def _batches(self) -> Iterator[tuple[RecordBatch, int]]:
        """Yield small batches, each with its size in bytes."""
        coded = [n for n, kind in enumerate(self.schema.types) if DataType.is_dictionary(kind)]

        def size(batch: RecordBatch) -> int:
            # A dictionary is shared by all batches, and each use of an entry is a copy to come.
            arrays: list[Any] = list(map(batch.column, coded))
            return batch.nbytes + sum(
                int(a.cast(a.type.value_type).nbytes - a.nbytes) for a in arrays
            )

        with self._reading():
            sample = next(iter(self._read(1)), None)
            rows = 1 if sample is None else min(self._batch_rows, CHUNK_BYTES // size(sample) + 1)
            batches = iter(self._read(rows))
        while True:
            with self._reading():
                if (batch := next(batches, None)) is None:
                    return
            yield batch, size(batch)

    def _joined(self, batches: list[RecordBatch], first: int) -> Chunk:
        (batch,) = ArrowTable.from_batches(batches).combine_chunks().to_batches()
        return ArrowChunk(list(range(first, first + batch.num_rows)), batch, self.name)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt, SystemExit, ComityError:
            raise
        except BaseException as error:  # The library reports some damage as a panic.
            raise InputError(f"{self.name} is not a readable Parquet file: {error}") from error


def _add_fields(outline: Outline, path: FieldPath, kind: Any) -> None:
    if DataType.is_struct(kind):
        for field in kind.fields:
            _add_fields(outline, (*path, field.name), field.type)
    elif kind.value_type is not None:
        _add_fields(
            outline, path if DataType.is_dictionary(kind) else (*path, ITEM), kind.value_type
        )
    elif kind in (DataType.string(), DataType.large_string(), DataType.string_view()):
        outline.strings[path] = 1
    else:
        outline.others[path] = 0


def _values(array: Any) -> list[Any]:
    values: list[Any] = array.to_pylist()
    if DataType.is_timestamp(array.type) and array.type.time_unit == "ns":
        ticks: list[Any] = array.cast(DataType.int64()).to_pylist()
        if any(tick and tick % 1000 for tick in ticks):  # Finer than Python's times.
            zone = "Z" if array.type.tz else ""
            return [None if t is None else f"{np.datetime64(t, 'ns')}{zone}" for t in ticks]
    return values
