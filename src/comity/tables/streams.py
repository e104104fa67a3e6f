"""Opening a file as bytes or text, whatever its compression and encoding."""

import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from bs4 import UnicodeDammit

from comity.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSIONS = (".gz", ".zst", ".zstd", ".zip")
_BLOCK = 2**16


@dataclass
class Source:
    """A local file, and the name that the user knows it by."""

    path: Path
    name: str
    named_encoding: str | None = None

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                file = stack.enter_context(self.path.open("rb"))
                yield stack.enter_context(self._unpacked(file))
        except (
            EOFError,
            zlib.error,
            gzip.BadGzipFile,
            zipfile.BadZipFile,
            zstd.ZstdError,
        ) as error:
            raise InputError(f"{self.name} is damaged or cut short: {error}") from error

    @contextmanager
    def text(self, newline: str | None = "") -> Iterator[IO[str]]:
        with self.binary() as stream:
            try:
                text = io.TextIOWrapper(stream, self.encoding, newline=newline)
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
            except (UnicodeError, LookupError) as error:
                if isinstance(error, KeyError | IndexError):
                    raise
                raise InputError(
                    f"{self.name} cannot be read as {self.encoding} throughout ({error}); "
                    "save it as UTF-8, or pass --encoding"
                ) from error

    @cached_property
    def encoding(self) -> str:
        """The encoding of the first lines that are not plain ASCII."""
        if self.named_encoding:
            return self.named_encoding
        with self.binary() as stream:
            blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(2**23), b"")
            sample = next((block for block in blocks if not block.isascii()), b"ascii")
        # An even length, so that the cut does not split a UTF-16 unit.
        sample += b"\0" * (len(sample) % 2)
        guess = UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252"])
        return guess.original_encoding or "utf-8"

    def _unpacked(self, file: io.BufferedReader) -> Any:
        start = file.peek(4)[:4]
        if start[:2] == b"\x1f\x8b":
            return gzip.open(file)
        if start == b"\x28\xb5\x2f\xfd":
            return zstd.open(file)
        if start == b"PK\x03\x04":
            archive = zipfile.ZipFile(file)
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
            if "[Content_Types].xml" not in names:  # That would be a workbook.
                if len(names) != 1:
                    raise InputError(f"{self.name} holds {len(names)} files; unzip it first")
                return archive.open(names[0])
            file.seek(0)
        return file


def create(path: Path) -> IO[str]:
    """Open a file to write UTF-8, compressed if its name says so."""
    options: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
    suffix = path.suffix.lower()
    if suffix == ".gz":
        return gzip.open(path, "wt", compresslevel=3, **options)
    opened: IO[str] = (zstd.open if suffix in COMPRESSIONS else open)(path, "wt", **options)
    return opened
