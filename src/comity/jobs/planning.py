"""From what the user named to jobs, refusing any that would destroy a file of theirs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from comity.errors import InputError
from comity.jobs.job import Job
from comity.tables.folders import find_files, format_of, is_our_output
from comity.tables.formats import FORMATS, split_name
from comity.tables.locations import Location
from comity.tables.streams import COMPRESSIONS, WRITTEN_COMPRESSIONS

OUTPUT_FORMATS = tuple(name for name in FORMATS if name != "txt")


def is_folder(output: Location) -> bool:
    if output.standard or output.device:
        return False
    if str(output).endswith("/") or not (PurePosixPath(output.name).suffix or output.stamp()):
        return True
    return output.is_folder()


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
        jobs = [_own_output(location, name, template) for location, name in found]
    else:
        is_listed = output.remote and str(output) not in map(str, map(Location, files))
        if is_listed and len(found) > 1 and output.stamp() and is_our_output(output):
            found = [each for each in found if each[0].identity() != output.identity()]
        form = _format_for(output, template.format, found[0][0])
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


def _own_output(location: Location, name: str, template: Job) -> Job:
    """Return the job for one input of an output folder, which keeps its name where it can."""
    stem, named = split_name("input" if location.standard else name)
    own = named or format_of(location)
    form = template.format or (own if own in OUTPUT_FORMATS else "csv")
    suffix = PurePosixPath(name).suffix.lower()
    if form != named or _unwritten(suffix, form):
        packed = form == own and suffix in WRITTEN_COMPRESSIONS and not _unwritten(suffix, form)
        name = f"{stem}.{form}{suffix * packed}"
    return replace(template, inputs=[location], output=template.output / name, format=form)


def _format_for(output: Location, chosen: str, first_input: Location) -> str:
    suffix = PurePosixPath(output.name).suffix.lower()
    if not suffix:
        return chosen or ("jsonl" if format_of(first_input) in ("json", "jsonl") else "csv")
    form = chosen or split_name(output.name)[1]
    if form not in OUTPUT_FORMATS or _unwritten(suffix, form):
        raise InputError(
            f"cannot tell what to write to {output}; end its name in "
            f".{', .'.join(OUTPUT_FORMATS)} (text may add .gz or .zst), or in / for a folder"
        )
    return str(form)


def _unwritten(suffix: str, form: str | None) -> bool:
    """Whether a name that ends so would promise something else than is written."""
    written = () if form in ("parquet", "xlsx") else WRITTEN_COMPRESSIONS
    return suffix == ".xlsm" or (suffix in COMPRESSIONS and suffix not in written)
