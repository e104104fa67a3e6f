"""Where files are: on this machine, on the standard streams, or in an object store."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from comity.atomic import replacing
from comity.errors import InputError, MissingExtraError

STANDARD = "-"


@dataclass(frozen=True)
class Location:
    """A path, a URI such as s3://bucket/key, or "-" for standard input or output."""

    address: str

    def __str__(self) -> str:
        return self.address.partition("?")[0] if self.remote else self.address

    def __truediv__(self, name: str) -> "Location":
        if not self.remote:
            return Location(str(Path(self.address, name)))
        base, mark, query = self.address.partition("?")
        return Location(f"{base.rstrip('/')}/{quote(name, '/=')}{mark}{query}")

    @property
    def remote(self) -> bool:
        return "://" in self.address

    @property
    def standard(self) -> bool:
        return self.address == STANDARD

    @property
    def name(self) -> str:
        return PurePosixPath(self._store()[1]).name if self.remote else Path(self.address).name

    def absolute(self) -> "Location":
        return (
            self if self.remote or self.standard else Location(str(Path(self.address).absolute()))
        )

    def identity(self) -> object:
        """Return what is equal for two names of one file, links included."""
        if self.remote:
            store, path = self._store()
            return Location(path).identity() if store.type_name == "local" else path.rstrip("/")
        local = Path(self.address)
        return (local.stat().st_dev, local.stat().st_ino) if local.exists() else local.resolve()

    def stamp(self) -> list[int] | None:
        """Return a file's size and time of change; None if it is not a file."""
        if self.remote:
            info = self._store()[0].get_file_info(self._store()[1])
            return [info.size, info.mtime_ns] if info.is_file else None
        path = Path(self.address)
        return [path.stat().st_size, path.stat().st_mtime_ns] if path.is_file() else None

    def contents(self) -> list[str] | None:
        """Return the files below a folder, relative to it; None if it is not a folder."""
        if self.remote:
            store, root = self._store()
            if store.get_file_info(root).type != _arrow().FileType.Directory:
                return None
            infos = store.get_file_info(_arrow().FileSelector(root, recursive=True))
            return sorted(info.path[len(root) :].lstrip("/") for info in infos if info.is_file)
        if self.standard or not (folder := Path(self.address)).is_dir():
            return None
        return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())

    @contextmanager
    def reading(self) -> Iterator[Path]:
        """Yield a local file with this one's bytes, which can be read more than once."""
        if not (self.remote or self.standard) and Path(self.address).is_file():
            yield Path(self.address)
            return
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "input")
            with copy.open("wb") as target:
                if self.standard:
                    shutil.copyfileobj(sys.stdin.buffer, target)
                else:
                    with self._open() as source:
                        shutil.copyfileobj(source, target)
            yield copy

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a local file to fill. It arrives here whole, or not at all."""
        store, path = self._store() if self.remote else (None, self.address)
        if not self.standard and (store is None or store.type_name == "local"):
            with replacing(Path(path)) as draft:
                yield draft
            return
        with tempfile.TemporaryDirectory() as folder:
            yield (draft := Path(folder, self.name))
            if self.standard:
                with draft.open("rb") as source:
                    shutil.copyfileobj(source, sys.stdout.buffer)
            else:
                _arrow().copy_files(str(draft), path, destination_filesystem=store)

    def _open(self) -> Any:
        if self.remote and self.stamp():
            store, path = self._store()
            return store.open_input_file(path)
        if self.remote or not Path(self.address).exists():
            raise InputError(f"there is no file {self}")
        return Path(self.address).open("rb")  # A pipe.

    def _store(self) -> tuple[Any, str]:
        try:
            store, path = _arrow().FileSystem.from_uri(self.address)
        except ValueError as error:
            raise InputError(f"{self} is not a path or a known kind of URI") from error
        return store, path


def _arrow() -> Any:
    try:
        from pyarrow import fs
    except ImportError as error:
        raise MissingExtraError("ray", "pyarrow") from error
    return fs
