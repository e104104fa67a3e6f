"""Writing Parquet. From Parquet, the user's columns and metadata pass through untouched."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any

from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema
from arro3.io import read_json, write_parquet

from comity.tables.cells import as_text, encodable
from comity.tables.parquet import ArrowChunk, Parquet
from comity.tables.streams import Sink
from comity.tables.table import ABSENT, Chunk, Table

_GROUP_ROWS, _GROUP_BYTES = 32_768, 32 * 2**20
_TYPES: dict[type, DataType] = {
    bool: DataType.bool(),
    int: DataType.int64(),
    float: DataType.float64(),
    str: DataType.string(),
}
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
_SPARK_TYPES = {bool: "boolean", float: "double", str: "string"}
_AVRO_SCHEMAS = (b"parquet.avro.schema", b"avro.schema")


def write_scored_parquet(
    path: Path,
    names: list[str],
    layouts: dict[Table, list[int | None]],
    ours: dict[str, type],
    parts: Iterable[tuple[Table, Chunk, list[list[Any]]]],
) -> None:
    """Write the columns `names`, then `ours`. A layout says where a table has each of `names`."""
    own = {table: _fields(table) for table in layouts}
    fields = [
        _common_field(name, [_at(own[table], layout[n]) for table, layout in layouts.items()])
        for n, name in enumerate(names)
    ]
    kinds, added = [field.type for field in fields], [_TYPES[kind] for kind in ours.values()]
    metadata = _metadata(list(layouts), ours)
    schema = Schema([*fields, *map(Field, ours, added, strict=True)], metadata=metadata)

    def batches() -> Iterator[RecordBatch]:
        for table, chunk, columns in parts:
            theirs = [_array(chunk, *each) for each in zip(layouts[table], kinds, strict=True)]
            yield RecordBatch.from_arrays(
                [*theirs, *map(Array, columns, added, strict=True)], schema=schema
            )

    _write(path, schema, batches())


def _at(fields: list[Field], place: int | None) -> Field | None:
    return None if place is None else fields[place]


def _common_field(name: str, fields: list[Field | None]) -> Field:
    """Return a column that holds each file's. Where they disagree on its type, text does."""
    present = [field for field in fields if field is not None]
    if all(field is not None and field == present[0] for field in fields):
        return present[0]
    kind = present[0].type
    alike = all(field.type == kind for field in present)
    return Field(name, kind if alike else DataType.string())


def _fields(table: Table) -> list[Field]:
    """Return a field that holds each column without loss: text, failing all else."""
    if isinstance(table, Parquet):
        return [table.schema.field(n) for n in range(len(table.columns))]
    kinds: list[set[str]] = [set() for _ in table.columns]
    for chunk in table.chunks():
        for place, found in enumerate(kinds):
            if "text" not in found:
                found.update(map(_kind, chunk.column(place)))
        if all("text" in found for found in kinds):
            break
    return list(
        map(Field, table.columns, (_common_type(found - {"null"}) for found in kinds), strict=True)
    )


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
    for kind, held in ((bool, {"bool"}), (int, {"int", "long"}), (float, {"int", "float"})):
        if kinds and kinds <= held:
            return _TYPES[kind]
    return DataType.string()


def _array(chunk: Chunk, place: int | None, kind: DataType) -> Array:
    if place is None:
        return _nulls(len(chunk.places)).cast(kind)
    if isinstance(chunk, ArrowChunk) and chunk.batch.column(place).type == kind:
        return chunk.batch.column(place)
    cells = chunk.column(place)
    if kind == DataType.string() and set(map(type, cells)) == {str}:
        with suppress(UnicodeError):
            return Array(cells, kind)
    convert: Any = (lambda cell: encodable(as_text(cell))) if kind == DataType.string() else None
    convert = float if kind == DataType.float64() else convert
    values = [None if c is None or c is ABSENT else convert(c) if convert else c for c in cells]
    return Array(values, kind)


def _nulls(count: int) -> Array:
    """Return an array of the null type, which casts to any. The library has no constructor."""
    schema = Schema([Field("absent", DataType.null())])
    return read_json(io.BytesIO(b"{}" * count), schema, batch_size=count).read_next_batch()[0]


def _metadata(tables: Sequence[Table], ours: dict[str, type]) -> dict[bytes, bytes]:
    """Return the inputs' metadata, such as pandas's types and index, if their columns agree."""
    schemas = [table.schema for table in tables if isinstance(table, Parquet)]
    if len(schemas) < len(tables) or len({(*s.names, *s.types) for s in schemas}) > 1:
        return {}
    # Spark and Avro trust their own copy of the schema, and would not show columns that it lacks.
    metadata = {key: v for key, v in schemas[0].metadata.items() if key not in _AVRO_SCHEMAS}
    with suppress(KeyError, ValueError, TypeError):
        spark = json.loads(metadata[_SPARK_SCHEMA])
        spark["fields"] += [
            {"name": name, "type": _SPARK_TYPES[kind], "nullable": True, "metadata": {}}
            for name, kind in ours.items()
        ]
        metadata[_SPARK_SCHEMA] = json.dumps(spark).encode()
    return metadata


def _write(path: Path, schema: Schema, batches: Iterator[RecordBatch]) -> None:
    def guarded() -> Iterator[RecordBatch]:
        try:
            yield from takewhile(lambda _: not sink.failure, chain(first, batches))
        except BaseException as error:  # The library would turn it into a panic, and print that.
            sink.failure = error

    # The library holds a row group in memory, and sizes it only in rows.
    first = list(islice(batches, 1))
    fitting = [_GROUP_BYTES * batch.num_rows // batch.nbytes + 1 for batch in first]
    with Sink(path) as sink:
        write_parquet(
            RecordBatchReader.from_batches(schema, guarded()),
            sink,
            compression="snappy",
            max_row_group_size=min([_GROUP_ROWS, *fitting]),
            key_value_metadata=schema.metadata_str,
        )
