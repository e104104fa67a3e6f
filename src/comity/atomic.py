"""Writing a file or folder all-or-nothing."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT = re.compile(r"\.[0-9a-f]{8}\.(?:part|lock)\.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path to fill with a file or folder; on success, it takes `path`'s place."""
    if path.exists() and not (path.is_file() or path.is_dir()):  # A pipe or device.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with _own_draft(path, uuid.uuid4().hex[:8], wait=True) as draft:
        old = draft.with_name(f"{draft.name}.old")
        try:
            yield draft
            if path.exists():
                shutil.copymode(path, draft)
            if path.is_dir() and draft.is_dir():
                path.rename(old)
            os.replace(draft, path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
            _remove(old)
    for name in os.listdir(path.parent):
        if name[15:] == path.name and _DRAFT.match(name):
            # A draft that nobody holds is that of a writer that was killed.
            with suppress(OSError), _own_draft(path, name[1:9], wait=False):
                pass


@contextmanager
def _own_draft(path: Path, writer: str, *, wait: bool) -> Iterator[Path]:
    """Hold a writer's draft of `path`, and then remove it. The lock ends with its process."""
    from filelock import FileLock  # It is slow to load, and scoring writes nothing.

    draft, lock = (path.with_name(f".{writer}.{kind}.{path.name}") for kind in ("part", "lock"))
    held = FileLock(lock, thread_local=False).acquire(blocking=wait)
    try:
        with held:
            try:
                yield draft
            finally:
                _remove(draft)
    finally:
        lock.unlink(missing_ok=True)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
