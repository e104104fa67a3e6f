"""The 96-bit timestamps that Spark and Hive write to Parquet.

Arrow reads them as nanoseconds, which span only the years 1677 to 2262; any other date silently
wraps around. It reads them as microseconds if the file's footer has an Arrow schema that says so.
The library has no option for that, so such a file is read through a footer with that schema added.
"""

import base64
import io
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from arro3.core import DataType, Field, RecordBatchReader, Schema
from arro3.io import read_parquet, write_ipc_stream

# Parquet's footer is a struct in Thrift's compact protocol. These are that protocol's types,
_TRUE, _FALSE, _BYTE, _BINARY, _LIST, _STRUCT = 1, 2, 3, 8, 9, 12
# and these are Parquet's numbers for the footer's fields, a column's fields, and a column type.
_SCHEMA, _KEY_VALUES = 2, 5
_TYPE, _CHILDREN = 1, 5
_INT96 = 3
_TAIL = 8  # The footer's length, and "PAR1".


def batch_reader(path: Path, schema: Schema) -> Callable[[int], RecordBatchReader]:
    """Return a function that reads the file, with its dates right, in batches of so many rows."""

    def plainly(rows: int) -> RecordBatchReader:
        return read_parquet(path, batch_size=rows)

    fields = [schema.field(n) for n in range(len(schema))]
    if all(_in_microseconds(field) == field for field in fields):
        return plainly
    footer = _footer(path)
    if not (columns := _int96_columns(footer)):
        return plainly
    wide = [_in_microseconds(field) if n in columns else field for n, field in enumerate(fields)]
    ending = _ending(footer, Schema(wide))

    def widely(rows: int) -> RecordBatchReader:
        file: Any = _Extended(path, ending)
        return read_parquet(file, batch_size=rows)

    # Nanoseconds are kept wherever they can hold every date.
    for batch in widely(64):
        for n in columns:
            if batch.column(n).cast(fields[n].type).cast(wide[n].type) != batch.column(n):
                return widely
    return plainly


def _in_microseconds(field: Field) -> Field:
    kind = field.type
    if DataType.is_timestamp(kind) and kind.time_unit == "ns":
        kind = DataType.timestamp("us", tz=kind.tz)
    elif DataType.is_struct(kind):
        kind = DataType.struct(list(map(_in_microseconds, kind.fields)))
    elif DataType.is_list(kind) and kind.value_field:
        kind = DataType.list(_in_microseconds(kind.value_field))
    return field.with_type(kind)


def _footer(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(-_TAIL, io.SEEK_END)
        length = int.from_bytes(file.read(4), "little")
        file.seek(-_TAIL - length, io.SEEK_END)
        return file.read(length)


def _int96_columns(footer: bytes) -> set[int]:
    """Return the places of the columns that hold such a timestamp, at any depth."""
    found, column, unread = set(), -1, 0
    # The schema is a tree, listed depth first from its root.
    for element in _struct(io.BytesIO(footer), until=_SCHEMA)[_SCHEMA][1:]:
        if not unread:
            column, unread = column + 1, 1
        unread += element.get(_CHILDREN, 0) - 1
        if element.get(_TYPE) == _INT96:
            found.add(column)
    return found


def _ending(footer: bytes, schema: Schema) -> bytes:
    """Return the footer with one more field, the schema, before its closing zero; and a tail."""
    write_ipc_stream(schema.empty_table(), stream := io.BytesIO(), compression=None)
    pair = b""
    for text in (b"ARROW:schema", base64.b64encode(stream.getvalue())):
        pair += bytes([1 << 4 | _BINARY]) + _as_varint(len(text)) + text
    footer = footer[:-1] + bytes([_LIST, 2 * _KEY_VALUES, 1 << 4 | _STRUCT]) + pair + b"\0\0"
    return footer + len(footer).to_bytes(4, "little") + b"PAR1"


def _struct(stream: IO[bytes], until: int | None = None) -> dict[int, Any]:
    fields: dict[int, Any] = {}
    number = 0
    while until not in fields and (head := stream.read(1)[0]):
        step, kind = divmod(head, 16)
        number = number + step if step else _varint(stream) // 2
        fields[number] = _value(stream, kind)
    return fields


def _value(stream: IO[bytes], kind: int) -> Any:
    if kind in (_TRUE, _FALSE):
        return kind == _TRUE
    if kind in (_BYTE, _BINARY):
        return stream.read(1 if kind == _BYTE else _varint(stream))
    if kind == _LIST:
        count, inner = divmod(stream.read(1)[0], 16)
        return [_value(stream, inner) for _ in range(_varint(stream) if count == 15 else count)]
    return _struct(stream) if kind == _STRUCT else _varint(stream) // 2  # The low bit is a sign.


def _varint(stream: IO[bytes]) -> int:
    """Read seven bits a byte, the lowest first; a byte's top bit says that another follows."""
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte - 128 + 128 * _varint(stream)


def _as_varint(number: int) -> bytes:
    high, low = divmod(number, 128)
    return bytes([low + 128]) + _as_varint(high) if high else bytes([low])


class _Extended(io.RawIOBase):
    """A file as if more bytes followed its end."""

    def __init__(self, path: Path, ending: bytes) -> None:
        self._path, self._ending, self._size, self._at = path, ending, path.stat().st_size, 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size + len(self._ending))[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        if self._at >= self._size:
            found = self._ending[self._at - self._size :][:size]
        else:
            with self._path.open("rb") as file:
                file.seek(self._at)
                found = file.read(size)
        self._at += len(found)
        return found
