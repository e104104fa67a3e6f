"""Reading a plan, and checking all of it before anything is trained."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from comity.errors import InputError
from comity.training.settings import PRETRAINED, Settings, applicable, check_setting, settings_from

BUNDLED = ("quick", "paper")
_MOST_RUNS = 2000
Grid = dict[str, list[Any]]
"""The values to try for each setting, in every combination."""


@dataclass(frozen=True)
class Run:
    """One model. Its settings are first chosen from `search`, by `folds`-fold validation if set."""

    name: str
    settings: Settings
    search: list[Grid]
    folds: int | None

    def trials(self) -> list[dict[str, Any]]:
        """Return the changes to try before the final training."""
        grids = self.search or ([{}] if self.folds else [])
        return [changes for grid in grids for changes in _combinations(grid)]


@dataclass(frozen=True)
class Plan:
    runs: list[Run]
    test_sample: int | None


def read_plan(name: str, vectors: Mapping[str, str]) -> Plan:
    """Read a bundled plan or a TOML file. `vectors` gives files in place of downloads."""
    path = Path(__file__).with_name("plans") / f"{name}.toml" if name in BUNDLED else Path(name)
    if not path.is_file():
        raise InputError(f"there is no plan {name}; give {', '.join(BUNDLED)} or a TOML file")
    try:
        return _plan(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.parent, vectors)
    except ValueError as error:
        raise InputError(f"in the plan {name}: {error}") from error


def _plan(stored: dict[str, Any], folder: Path, vectors: Mapping[str, str]) -> Plan:
    shapes = {"defaults": dict, "vectors": dict, "runs": list, "test_sample": int}
    for key, value in stored.items():
        if not isinstance(value, shapes.get(key, ())):
            raise InputError(f"{key!r} is not [defaults], [vectors], [[runs]] or test_sample = N")
    if "test_sample" in stored:
        check_setting("sample", stored["test_sample"])
    files = {kind: str(folder / str(path)) for kind, path in stored.get("vectors", {}).items()}
    files |= vectors
    if unknown := {*files} - {*PRETRAINED, "word2vec"}:
        raise InputError(f"vectors are {', '.join(PRETRAINED)} or word2vec, not {min(unknown)!r}")
    defaults, runs = stored.get("defaults", {}), []
    for key, values in _listed(defaults).items():
        for value in values:
            check_setting(key, value)
    for number, block in enumerate(stored.get("runs", []), 1):
        try:
            for run in _runs(block, defaults, files, folder):
                if run not in runs:
                    runs.append(run)
        except InputError as error:
            raise InputError(f"[[runs]] number {number}: {error}") from error
    if not runs:
        raise InputError("there are no [[runs]]")
    return Plan(_named(runs), stored.get("test_sample"))


def _runs(
    block: Any, defaults: dict[str, Any], files: dict[str, str], folder: Path
) -> Iterator[Run]:
    if not isinstance(block, dict):
        raise InputError("it must be a table of settings")
    block = dict(block)
    search, folds = _grids(block.pop("search", [])), block.pop("folds", None)
    if folds is not None and (type(folds) is not int or not 2 <= folds <= 100):
        raise InputError(f"folds must be a whole number from 2 to 100, not {folds!r}")
    merged = _listed(defaults | block)
    for key, values in merged.items():
        for value in values:
            check_setting(key, value)
    used = {key for name in merged.get("architecture", [""]) for key in applicable(name)}
    for given in _combinations(merged):
        # A setting that some of a block's architectures read is passed over for the others.
        reads = applicable(given.get("architecture", ""))
        given = {k: v for k, v in given.items() if k in reads or (k in block and k not in used)}
        if given.get("architecture") == "linear" and "representation" not in block:
            given.pop("representation", None)
        if "vectors" in given:
            given["vectors"] = str(folder / given["vectors"])
        elif given.get("representation") in files:
            given["vectors"] = files[given["representation"]]
        run = Run("", settings_from(given), search, folds)
        for changes in run.trials():
            settings_from(given | changes)
        yield run


def _grids(search: Any) -> list[Grid]:
    tables = search if isinstance(search, list) else [search]
    for table in tables:
        if not isinstance(table, dict):
            raise InputError("its search must be a table of settings, or a list of such tables")
        if fixed := {*table} & {"architecture", "representation", "sample", "vectors"}:
            raise InputError(f"{min(fixed)} cannot be searched; list its values as runs")
    return [_listed(table) for table in tables if table]


def _listed(table: dict[str, Any]) -> Grid:
    return {key: value if isinstance(value, list) else [value] for key, value in table.items()}


def _combinations(options: Grid) -> Iterator[dict[str, Any]]:
    count = 1
    for key, values in options.items():
        if not (count := count * len(values)) or count > _MOST_RUNS:
            raise InputError(f"with {key}, there are {count} combinations, not 1 to {_MOST_RUNS}")
    return (dict(zip(options, values, strict=True)) for values in product(*options.values()))


def _named(runs: list[Run]) -> list[Run]:
    """Name each run by its main choices, and by whatever else tells it from a namesake."""

    def stem(run: Run) -> str:
        s = run.settings
        main = [s.architecture, s.representation]
        main = [Path(s.encoder).name, s.head] if s.architecture == "transformer" else main
        extra = ["searched"] * bool(run.search) + [f"{run.folds}-fold"] * bool(run.folds)
        return " ".join([*main, s.preparation, *extra])

    named: list[Run] = []
    seen: Counter[str] = Counter()
    for run in runs:
        first = next(other for other in runs if stem(other) == stem(run)).settings.in_use()
        changed = {k: v for k, v in run.settings.in_use().items() if first.get(k) != v}
        words = [f"{k}={'all' if v is None else Path(str(v)).name}" for k, v in changed.items()]
        seen[name := " ".join([stem(run), *words])] += 1
        named.append(replace(run, name=name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return named
