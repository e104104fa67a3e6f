"""From what the user named to jobs, refusing any that would destroy a file of theirs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from comity.errors import InputError
from comity.jobs.job import Job
from comity.tables.formats import FORMATS, find_files, split_name
from comity.tables.locations import Location
from comity.tables.streams import COMPRESSIONS

OUTPUT_FORMATS = tuple(name for name in FORMATS if name != "txt")


def is_folder(output: Location) -> bool:
    if output.standard or str(output).startswith("/dev/"):
        return False
    if str(output).endswith("/") or not (PurePosixPath(output.name).suffix or output.stamp()):
        return True
    return output.contents() is not None


def plan(files: Sequence[str], template: Job, protected: Sequence[Location] = ()) -> list[Job]:
    """Return one job for an output file, or one for each input for an output folder.

    `template.format` may be "", to follow the names. `protected` are further files to be written.
    """
    found, output = find_files(files), template.output
    if is_folder(output):
        for folder in map(Location, files):
            if not output.remote and not folder.remote and _within(output, folder):
                raise InputError(
                    f"the output {output} is inside the input {folder}; choose another"
                )
        jobs = []
        for location, name in found:
            stem, own = split_name("input" if location.standard else name)
            form = template.format or (own if own in OUTPUT_FORMATS else "csv")
            same = form == own and not name.lower().endswith((".zip", ".xlsm"))
            target = output / (name if same else f"{stem}.{form}")
            jobs.append(replace(template, inputs=[location], output=target, format=form))
    else:
        form = template.format or _format_for(output, found[0][1])
        jobs = [replace(template, inputs=[location for location, _ in found], format=form)]
    refuse_overwriting([location for location, _ in found], [*(j.output for j in jobs), *protected])
    return jobs


def refuse_overwriting(inputs: Sequence[Location], outputs: Sequence[Location]) -> None:
    taken = {location.identity(): "an input" for location in inputs if not location.standard}
    for target in outputs:
        if not target.standard:
            if holder := taken.get(target.identity()):
                raise InputError(f"{target} would overwrite {holder}; choose another name")
            taken[target.identity()] = "another output"


def _within(inner: Location, outer: Location) -> bool:
    return Path(inner.address).resolve().is_relative_to(Path(outer.address).resolve())


def _format_for(output: Location, first_input: str) -> str:
    suffix = PurePosixPath(output.name).suffix.lower()
    if not suffix:
        return "jsonl" if split_name(first_input)[1] in ("json", "jsonl") else "csv"
    form = split_name(output.name)[1]
    packed = suffix in COMPRESSIONS
    if (
        form not in OUTPUT_FORMATS
        or suffix in (".zip", ".xlsm")
        or (packed and form in ("parquet", "xlsx"))
    ):
        raise InputError(
            f"cannot tell what to write to {output}; end its name in "
            f".{', .'.join(OUTPUT_FORMATS)} (text may add .gz or .zst), or in / for a folder"
        )
    return str(form)
