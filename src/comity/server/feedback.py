"""Keeping suggested scores, as JSON lines that `comity train` reads."""

import json
import os
import threading
from pathlib import Path

from comity.errors import InputError
from comity.server.refusal import Refusal


class Feedback:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".jsonl", ".ndjson"):
            raise InputError(f"the feedback file's name must end in .jsonl, unlike {path}")
        self._path, self._lock = path, threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        self._append(b"")  # A place that cannot be written is better found now.

    def add(self, text: str, scores: dict[str, float]) -> None:
        """Return once the row is on disk."""
        try:
            with self._lock:
                self._append(json.dumps({"text": text} | scores).encode() + b"\n")
        except OSError as error:
            raise Refusal(503, f"The feedback could not be stored: {error.strerror}.") from error

    def _append(self, line: bytes) -> None:
        # Opened for each row, so that the operator may move the file away at any time.
        with open(self._path, "a+b", 0, opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
            end = file.seek(0, os.SEEK_END)
            if end and os.pread(file.fileno(), 1, end - 1) != b"\n":
                line = b"\n" + line
            try:
                while line:
                    line = line[file.write(line) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(end)
                raise
