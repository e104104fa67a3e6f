"""Turning a preset's name, a TOML file or a dict into a model's policy."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from comity.errors import InputError, InputTypeError
from comity.scoring.policy.presets import PRESETS, preset
from comity.scoring.policy.rules import Policy, choices, parse_policy
from comity.scoring.storage.manifest import Manifest

PolicySource = str | os.PathLike[str] | Mapping[str, Any] | Policy | None


def load_policy(source: PolicySource, manifest: Manifest) -> Policy:
    """Return a checked policy that has both tables of thresholds."""
    if source is None or (isinstance(source, str) and source in PRESETS):
        return preset(source or "default", manifest)
    if isinstance(source, Policy):
        source = {key: value for key, value in vars(source).items() if value is not None}
    if isinstance(source, Mapping):
        name, content = "the policy", source
    elif isinstance(source, str | os.PathLike):
        name, content = os.fspath(source), _read(Path(source).expanduser())
    else:
        raise InputTypeError(
            f"the policy must be a preset's name, a path or a dict, not {type(source).__name__}"
        )
    try:
        policy = parse_policy(content, manifest.labels)
    except InputError as error:
        raise InputError(f"in {name}: {error}") from None
    tables = policy
    if policy.review is None and policy.block is None:
        tables = preset("default", manifest)
    return replace(policy, review=tables.review or {}, block=tables.block or {})


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(
            f"the policy {str(path)!r} is no file that can be read ({error.strerror}), and no "
            f"preset{choices(path, PRESETS)}"
        ) from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8, as TOML must be; save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
