"""Opening a file as bytes or text, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path
from typing import IO, Any

from comity.errors import InputError
from comity.tables.limits import CHUNK_BYTES, MAX_ROW_BYTES, TOO_LONG

WRITTEN_COMPRESSIONS = (".gz", ".zst", ".zstd")
COMPRESSIONS = (*WRITTEN_COMPRESSIONS, ".zip", ".bz2", ".xz")
_DAMAGE = EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, lzma.LZMAError, zstd.ZstdError
_WINDOW_2_GIB: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}


@dataclass
class Block:
    """Some lines of a file, with their line ends."""

    first: int
    """The number of the first line."""
    lines: list[str]
    faults: dict[int, str] = field(default_factory=dict)
    """What is wrong with a line, by its number."""


@dataclass
class Source:
    """A local file, and the name that the user knows it by."""

    path: Path
    name: str
    encoding: str | None = None

    @property
    def undecodable(self) -> str:
        return (
            f"it is not {self.encoding or 'UTF-8'} text (name the file's encoding with "
            "--encoding, such as windows-1252 or windows-1251)"
        )

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                file = stack.enter_context(self.path.open("rb"))
                yield stack.enter_context(self._unpacked(file))
        except _DAMAGE as error:
            if "not enough memory" in str(error):
                raise InputError(f"{self.name} needs up to 2 GiB of memory to unpack") from error
            raise InputError(f"{self.name} is damaged or cut short: {error}") from error

    def start(self) -> str:
        """Return enough of the text to tell its format by."""
        return next(self.utf8(4096), b"").decode(errors="replace")

    def utf8(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        """Yield the text in pieces, as UTF-8. What could not be decoded is not valid UTF-8."""
        with self.binary() as stream:
            piece = stream.read(size)
            marked = piece.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            recode = self._recoder(self.encoding or "utf-16") if self.encoding or marked else bytes
            yield recode(piece).removeprefix(codecs.BOM_UTF8)
            while piece:
                yield recode(piece := stream.read(size))

    def blocks(self) -> Iterator[Block]:
        """Yield all the lines. One that is too long is reported at once, and never held whole."""
        number, rest, dropping = 1, b"", False
        for piece, more in pairwise(chain(self.utf8(), [b""])):
            lines = (rest + piece).splitlines(keepends=True)
            rest = lines.pop() if more and lines else b""  # It may go on in the next piece.
            if not dropping and len(lines[0] if lines else rest) > MAX_ROW_BYTES:
                yield Block(number, ["\n"], {number: TOO_LONG})
                number, dropping = number + 1, True
            if dropping and not lines:
                rest = rest[-1:]
            elif lines:
                block = self._decoded(number, lines[1:] if dropping else lines)
                number, dropping = number + len(block.lines), False
                yield block

    def _decoded(self, first: int, lines: list[bytes]) -> Block:
        try:
            return Block(first, list(map(bytes.decode, lines)))
        except UnicodeDecodeError:
            texts = [line.decode(errors="replace") for line in lines]
            bad = (n for n, text in enumerate(texts) if text.encode() != lines[n])
            return Block(first, texts, {first + n: self.undecodable for n in bad})

    def _recoder(self, encoding: str) -> Any:
        try:
            "a".encode(encoding)  # Refuses codecs that are not for text, too.
        except LookupError as error:
            raise InputError(f"--encoding: {encoding!r} is not a known encoding") from error
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")

        def recode(piece: bytes) -> bytes:
            try:
                return decoder.decode(piece, final=not piece).encode(errors="surrogatepass")
            except UnicodeError as error:
                raise InputError(f"{self.name} is not {encoding} text; pass --encoding") from error

        return recode

    def _unpacked(self, file: io.BufferedReader) -> Any:
        start = file.peek(10)
        if start.startswith(b"\x1f\x8b"):
            return gzip.open(file)
        if start.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
            return zstd.open(file, options=_WINDOW_2_GIB)
        if start.startswith(b"\xfd7zXZ"):
            return lzma.open(file)
        if re.match(rb"BZh\d1AY&SY", start):
            return bz2.open(file)
        if start.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(file)
            names = [n for n in archive.namelist() if not re.match(r"__MACOSX|.*/$", n)]
            if "[Content_Types].xml" not in names:  # That would be a workbook.
                if len(names) != 1:
                    raise InputError(f"{self.name} holds {len(names)} files; unzip it first")
                return archive.open(names[0])
            file.seek(0)
        return file


class Sink(io.FileIO):
    """A file that raises its first error on closing, for libraries that cannot fail cleanly."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "w")
        self.failure: BaseException | None = None

    def write(self, content: Any) -> int:
        rest = memoryview(content)
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        return len(content)

    def __exit__(self, *_: object) -> None:
        self.close()
        if self.failure:
            raise self.failure


def create(path: Path) -> Any:
    """Open a file to write bytes, compressed if its name says so."""
    suffix = path.suffix.lower()
    if suffix == ".gz":
        return gzip.open(path, "wb", compresslevel=3)
    return (zstd.open if suffix in WRITTEN_COMPRESSIONS else open)(path, "wb")


def encoded(lines: list[str], separator: bytes) -> bytes:
    """Join lines as UTF-8. Lone surrogates, which it cannot hold, are spelled out."""
    # Line by line, since one emoji would make a joined string four times as large.
    try:
        return separator.join(map(str.encode, lines))
    except UnicodeError:
        return separator.join([line.encode(errors="backslashreplace") for line in lines])
