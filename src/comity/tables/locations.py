"""Where files are: on this machine, on the standard streams, or in an object store."""

import os
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from comity.atomic import replacing
from comity.errors import InputError
from comity.tables import object_store
from comity.tables.object_store import Stamp
from comity.tables.table import log

STANDARD = "-"


@dataclass(frozen=True, repr=False)
class Location:
    """A path, a URI such as s3://bucket/key, or "-" for standard input or output.

    Show it with `str`, which leaves out credentials; `address` has them.
    """

    address: str
    listed: Stamp | None = field(default=None, compare=False)
    """The stamp that a folder's listing gave, which saves asking the store again."""

    def __post_init__(self) -> None:
        if self.address.startswith("file://"):
            from urllib.request import url2pathname

            path = "/" + self.address.removeprefix("file://").partition("/")[2]
            object.__setattr__(self, "address", url2pathname(path))

    def __str__(self) -> str:
        return object_store.public(self.address) if self.remote else self.address

    def __repr__(self) -> str:
        return f"Location({str(self)!r})"

    def __truediv__(self, name: str) -> Location:
        if not self.remote:
            return Location(str(Path(self.address, name)))
        return Location(object_store.child(self.address, quote(name, "/=")))

    @property
    def remote(self) -> bool:
        return "://" in self.address

    @property
    def standard(self) -> bool:
        return self.address == STANDARD

    @property
    def device(self) -> bool:
        return self.address.startswith("/dev/") and not self.address.startswith("/dev/shm/")

    @property
    def name(self) -> str:
        return PurePosixPath(unquote(str(self))).name if self.remote else Path(self.address).name

    def absolute(self) -> Location:
        return (
            self if self.remote or self.standard else Location(str(Path(self.address).absolute()))
        )

    def identity(self) -> object:
        """Return what is equal for two names of one file, links included."""
        if self.remote:
            return object_store.identity(self.address)
        local = Path(self.address)
        return (local.stat().st_dev, local.stat().st_ino) if local.exists() else local.resolve()

    def stamp(self) -> Stamp | None:
        """Return a file's size and time of change; None if it is not a file."""
        if self.remote:
            return self.listed or object_store.stamp(self.address)
        path = Path(self.address)
        is_file = not self.standard and path.is_file()
        return [path.stat().st_size, path.stat().st_mtime_ns] if is_file else None

    def is_folder(self) -> bool:
        if self.remote:
            return object_store.is_folder(self.address)
        return not self.standard and Path(self.address).is_dir()

    def contents(self) -> dict[str, Location]:
        """Return the files below a folder, by their names relative to it, in order."""
        if not self.remote:
            return {name: self / name for name in sorted(_files_below(Path(self.address)))}
        stamps = object_store.contents(self.address)
        return {name: Location((self / name).address, stamps[name]) for name in sorted(stamps)}

    @contextmanager
    def reading(self) -> Iterator[Path]:
        """Yield a local file with this one's bytes, which can be read more than once."""
        if not self.remote and self.stamp():
            yield Path(self.address)
            return
        if not (self.standard or (self.stamp() if self.remote else Path(self.address).exists())):
            raise InputError(f"there is no file {self}")
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "input")
            if self.remote:
                object_store.download(self.address, copy)
            else:  # Standard input, or a pipe.
                with copy.open("wb") as target:
                    if self.standard:
                        shutil.copyfileobj(sys.stdin.buffer, target)
                    else:
                        with open(self.address, "rb") as pipe:
                            shutil.copyfileobj(pipe, target)
            yield copy

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a local file to fill. It arrives here whole, or not at all."""
        if not (self.standard or self.remote):
            with replacing(Path(self.address)) as draft:
                yield draft
            return
        with tempfile.TemporaryDirectory() as folder:
            yield (draft := Path(folder, self.name))
            if self.remote:
                object_store.upload(draft, self.address)
            else:
                _print(draft)


def _print(path: Path) -> None:
    try:
        with path.open("rb") as source:
            shutil.copyfileobj(source, sys.stdout.buffer)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has enough. A report may still be due.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _files_below(top: Path) -> Iterator[str]:
    """Follow links to folders, but enter no folder twice."""
    seen, waiting = set(), deque([top])
    while waiting:
        if (folder := waiting.popleft()).resolve() in seen:
            continue
        seen.add(folder.resolve())
        for path in sorted(folder.iterdir()):
            if path.is_file():
                yield path.relative_to(top).as_posix()
            elif not path.is_dir():
                log.warning("passing over %s, a broken link or not a file", path)
            elif path.name.startswith((".", "_")):  # Hidden, so only its being there matters.
                yield f"{path.relative_to(top).as_posix()}/"
            elif path.is_symlink():  # Last, so that a file with two names keeps its own.
                waiting.append(path)
            else:
                waiting.appendleft(path)
