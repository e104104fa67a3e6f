"""Writing a file or folder all-or-nothing."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_DRAFT = re.compile(r"\.[0-9a-f]{8}\.part\.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path to fill with a file or folder; on success, it takes `path`'s place."""
    path = path.resolve()
    if path.exists() and not (path.is_file() or path.is_dir()):  # A pipe or device.
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.part.{path.name}")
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
        _remove(draft)
        _remove(old)
    for name in os.listdir(path.parent):  # Drafts of a writer that was killed.
        if name[9:] == draft.name[9:] and _DRAFT.match(name):
            _remove(path.with_name(name))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
