"""A study's folder: one subfolder a run, named for all that the run depends on."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from comity.atomic import replacing
from comity.errors import InputError
from comity.examples import Examples
from comity.scoring.arrays import Floats
from comity.study.plan import Run
from comity.training.settings import Settings

FORMAT = 1
_CHANGED_IN = {
    2: {
        ("preparation", "robust"): "robust only normalised text",
        ("representation", "word2vec"): "gensim learned the word2vec vectors",
        ("head", "stacked"): "stacked lacked DistilBERT's and XLNet's dense layer",
    },
    3: {("architecture", "transformer"): "the int8 export could lower a transformer's scores"},
}
REVISION = max(_CHANGED_IN)
"""Of the methods. A result that names none is of the first."""


@dataclass(frozen=True)
class Outcome:
    """How a run ended: "done", "not run" for want of vectors or an encoder, or "failed"."""

    run: Run
    status: str
    note: str = ""
    record: dict[str, Any] | None = None
    scores: Floats | None = None
    """On the test rows."""
    model: Path | None = None


def digest(rows: Examples) -> str:
    content = hashlib.sha256(json.dumps([rows.labels, list(rows.texts)]).encode())
    content.update(np.nan_to_num(rows.targets, nan=-1).tobytes() + rows.weights.tobytes())
    return content.hexdigest()


def _changed(run: Run, revision: int) -> list[str]:
    """Return how the run's settings were carried out before a revision, where that differs."""
    used = [(run.settings.in_use() | changes).items() for changes in run.trials() or [{}]]
    revised = _CHANGED_IN[revision].items()
    return [was for setting, was in revised if any(setting in each for each in used)]


def outdated_note(run: Run, record: dict[str, Any]) -> str:
    """Return a warning if today's training would not give this stored result, or else ""."""
    later = range(record.get("revision", 1) + 1, REVISION + 1)
    if not (before := " and ".join(was for revision in later for was in _changed(run, revision))):
        return ""
    return f"may date from when {before}; delete its folder in runs/ to train it again"


class RunFolder:
    """Holds `model/`, `result.json` and the test scores; while it trains, trials and a checkpoint.

    Changed settings or training rows give a new folder, so nothing finished is ever overwritten.
    """

    def __init__(self, study: Path, run: Run, data: str) -> None:
        settings = run.settings.in_use()
        if run.settings.vectors:
            file = Path(run.settings.vectors)
            settings["vectors"] = [file.name, file.is_file() and file.stat().st_size]
        # Folders were named before there were these settings, or a search of several grids.
        for name in ("clipping", "frozen_layers", "training_tokens", "head_boost"):
            if settings.get(name) == getattr(Settings, name):
                del settings[name]
        search = run.search if len(run.search) > 1 else next(iter(run.search), {})
        key = json.dumps([settings, search, run.folds, data], sort_keys=True)
        words = re.sub(r"[^\w.-]+", "_", " ".join(run.name.split()[:3]))
        self.path = study / "runs" / f"{words}_{hashlib.sha256(key.encode()).hexdigest()[:8]}"
        self.model = self.path / "model"
        # Half a run by the first training methods cannot be finished by today's.
        self.checkpoint = self.path / ("checkpoint2.pt" if _changed(run, 2) else "checkpoint.pt")

    def read(self, name: str) -> dict[str, Any] | None:
        """Return a stored result, or None if it has yet to be made."""
        try:
            stored: dict[str, Any] = json.loads((self.path / f"{name}.json").read_bytes())
        except FileNotFoundError, ValueError:
            return None
        if stored.pop("format", FORMAT) > FORMAT:
            raise InputError(f"{self.path} is from a newer release; upgrade Comity")
        return stored

    def write(self, name: str, content: dict[str, Any]) -> None:
        with replacing(self.path / f"{name}.json") as draft:
            draft.write_text(json.dumps({"format": FORMAT} | content, indent=1) + "\n")

    def scores_path(self, test: str) -> Path:
        return self.path / f"scores_{test[:8]}.npy"
