"""Reading and writing a model folder: a manifest, and the data files that it lists."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from comity.atomic import replacing
from comity.errors import InputError, InputTypeError, ModelError
from comity.scoring.pipeline import Pipeline
from comity.scoring.storage.manifest import Manifest
from comity.scoring.storage.migration import migrate
from comity.scoring.storage.parts import from_json, to_json

FORMAT = 4
BUNDLED = ("default", "fast")
MANIFEST, CARD = "manifest.json", "README.md"


def locate(model: str | os.PathLike[str]) -> Path:
    """Return the folder of a bundled model's name, or of a path."""
    if not isinstance(model, str | os.PathLike):
        raise InputTypeError(f"the model must be a name or a path, not {type(model).__name__}")
    if model in BUNDLED:
        return Path(__file__).parents[1] / "models" / model
    return Path(model).expanduser().absolute()


def read_folder(folder: Path) -> Manifest:
    """Return the model in a folder of any format, having checked each file that it reads."""
    if not (folder / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "no such folder exists"
        raise ModelError(
            f"no model at {folder}: {cause}; give 'default', 'fast' or a folder from comity train"
        )
    with _naming_damage(folder):
        stored = json.loads((folder / MANIFEST).read_bytes())
        if (version := stored.pop("format")) > FORMAT:
            raise ModelError(
                f"the model at {folder} has format version {version}, newer than the {FORMAT} "
                "that this release reads; upgrade Comity"
            )
        checksums = stored.pop("checksums")
        current = migrate(stored) if version < 3 else stored  # Format 4 only added fields.
        if missing := [name for name in checksums if not (folder / name).is_file()]:
            raise _damaged(folder, f"{missing[0]} is missing")
        verified = partial(_verified, folder, checksums=checksums)
        return from_json(current, verified, partial(_naming_damage, folder))


@contextmanager
def _naming_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except ModelError, MemoryError:
        raise
    except Exception as error:  # The errors of the libraries that read the files share no base.
        raise _damaged(folder, f"{MANIFEST} is not valid ({error!r})") from error


def load_pipeline(folder: Path) -> Pipeline:
    """Return the model in a folder, ready to score."""
    return Pipeline(read_folder(folder))


def fingerprint(folder: Path) -> str:
    """Return a digest that changes with any part of the model."""
    return _checksum((folder / MANIFEST).read_bytes())[:16]


def check_destination(folder: Path) -> None:
    """Refuse a place where writing a model would destroy anything but an older model."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file; choose a folder for the model")
    try:
        ours = {MANIFEST, CARD, *json.loads((folder / MANIFEST).read_bytes())["checksums"]}
    except OSError, ValueError, KeyError, TypeError:
        ours = set()
    if others := sorted({path.name for path in folder.iterdir()} - ours):
        raise InputError(f"{folder} holds {others[0]}, no part of a model; choose a new folder")


def write_folder(folder: Path, manifest: Manifest, card: str) -> None:
    """Write a model folder all-or-nothing, in place of any older model there."""
    check_destination(folder)
    with replacing(folder) as draft:
        draft.mkdir()
        declared = to_json(manifest, draft)
        checksums = {path.name: _checksum(path.read_bytes()) for path in sorted(draft.iterdir())}
        stored = {"format": FORMAT, **declared, "checksums": checksums}
        (draft / MANIFEST).write_text(json.dumps(stored, indent=1) + "\n")
        (draft / CARD).write_text(card, encoding="utf-8")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _verified(folder: Path, name: str, checksums: dict[str, Any]) -> Path:
    if Path(name).name != name or not (folder / name).is_file():
        raise _damaged(folder, f"{name} is missing")
    if _checksum((folder / name).read_bytes()) != checksums[name]:
        raise _damaged(folder, f"{name} does not match its checksum")
    return folder / name


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"the model at {folder} is damaged: {cause}; copy or train it again")
