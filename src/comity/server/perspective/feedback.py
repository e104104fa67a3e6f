"""Keeping suggested scores, as JSON lines that `comity train` reads."""

import json
import os
import threading
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

from filelock import FileLock

from comity.errors import InputError
from comity.server.refusal import Refusal


class Feedback:
    """Processes that write to one file must be given the same `shared_folder`, for their lock."""

    def __init__(self, path: Path, shared_folder: Path | None = None) -> None:
        if path.suffix.lower() not in (".jsonl", ".ndjson"):
            raise InputError(f"the feedback file's name must end in .jsonl, unlike {path}")
        self._path, self._thread_lock = path, threading.Lock()
        self._process_lock = (
            FileLock(shared_folder / "feedback.lock") if shared_folder else nullcontext()
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        self._append(b"")  # A place that cannot be written is better found now.

    def add(self, scores_by_text: Mapping[str, dict[str, float]]) -> None:
        """Write a line for each text, all or none, and return once they are on disk."""
        rows = ({"text": text} | scores for text, scores in scores_by_text.items())
        try:
            self._append("".join(f"{json.dumps(row)}\n" for row in rows).encode())
        except OSError as error:
            raise Refusal(503, f"The feedback could not be stored: {error.strerror}.") from error

    def _append(self, lines: bytes) -> None:
        # Opened each time, so that the operator may move the file away.
        with (
            self._thread_lock,
            self._process_lock,
            open(self._path, "a+b", 0, opener=_open_private) as file,
        ):
            end = file.seek(0, os.SEEK_END)
            file.seek(max(end - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                lines = b"\n" + lines
            try:
                while lines:
                    lines = lines[file.write(lines) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(end)
                raise


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
