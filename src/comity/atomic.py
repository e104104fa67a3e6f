"""Writing a file or folder all-or-nothing."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
        for leftover in (draft, old):
            if leftover.is_dir():
                shutil.rmtree(leftover)
            else:
                leftover.unlink(missing_ok=True)
