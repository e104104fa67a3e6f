"""Running a command's jobs, here or on a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from comity.errors import InputError
from comity.jobs.job import Job, Judge, Progress, run_job
from comity.jobs.planning import is_folder
from comity.jobs.resume import ResumingJudge, folder_receipts, run_unless_done
from comity.jobs.tally import Tally
from comity.scoring.classifier import Classifier
from comity.tables.locations import Location
from comity.tables.table import log


def run_jobs(
    jobs: list[Job], classifier: Classifier, output: Location, ray: str | None, progress: Progress
) -> Tally:
    if not is_folder(output):
        if not ray:
            return _one_output(jobs[0], classifier, classifier.judge, progress)
        from comity.jobs.cluster import connected

        with connected(ray, classifier, None) as cluster:
            return _one_output(jobs[0], classifier, cluster.judge, progress)
    receipts = folder_receipts(output, classifier)
    if not ray:
        return _summed(
            (run_unless_done(classifier, j, receipts, progress) for j in jobs), classifier
        )
    from comity.jobs.cluster import connected

    if any(job.inputs[0].standard for job in jobs):
        raise InputError("workers cannot read standard input; write to one file, not a folder")
    jobs = [replace(j, inputs=[j.inputs[0].absolute()], output=j.output.absolute()) for j in jobs]
    with connected(ray, classifier, len(jobs)) as cluster:
        done = cluster.run(partial(run_unless_done, receipts=receipts), jobs)
        return _summed(_announced(done, progress), classifier)


def _one_output(job: Job, classifier: Classifier, judge: Judge, progress: Progress) -> Tally:
    is_file = not (job.output.remote or job.output.standard or job.output.device)
    if len(job.inputs) == 1 or not is_file:
        return run_job(job, classifier, judge, progress)
    resuming = ResumingJudge(Path(job.output.address), classifier, judge)
    total = run_job(job, classifier, resuming, progress)
    resuming.discard()
    _tell_reused(min(resuming.reused, total.rows))
    return total


def _announced(
    done: Iterable[tuple[int, tuple[Tally, bool]]], progress: Progress
) -> Iterator[tuple[Tally, bool]]:
    for _, (tally, earlier) in done:
        progress(tally.rows)
        yield tally, earlier


def _summed(done: Iterable[tuple[Tally, bool]], classifier: Classifier) -> Tally:
    """Add up jobs' tallies, each with whether an earlier run had finished it."""
    total, reused = Tally(list(classifier.labels)), 0
    for tally, earlier in done:
        total.add(tally)
        reused += tally.rows * earlier
    _tell_reused(reused)
    return total


def _tell_reused(rows: int) -> None:
    if rows:
        log.info("%s rows were already scored", f"{rows:,}")
