"""Running a command's jobs, here or on a cluster."""

from collections.abc import Callable, Iterable

from comity.jobs.job import Assess, Job, run_job
from comity.jobs.planning import is_folder
from comity.jobs.resume import ScoreLog, run_unless_done
from comity.jobs.tally import Tally
from comity.scoring.classifier import Classifier
from comity.tables.locations import Location
from comity.tables.table import log

Progress = Callable[[int], object]


def run_jobs(
    jobs: list[Job], classifier: Classifier, output: Location, ray: str | None, progress: Progress
) -> Tally:
    folder = is_folder(output)
    if not ray:
        if not folder:
            return _one_output(jobs[0], classifier, classifier.assess, progress)
        done = (run_unless_done(job, classifier, output, progress) for job in jobs)
        return _summed(done, classifier, lambda rows: None)

    from comity.jobs import cluster

    with cluster.connected(ray):
        if not folder:
            return _one_output(jobs[0], classifier, cluster.spread(classifier), progress)
        return _summed(cluster.run_folder(jobs, classifier, output), classifier, progress)


def _one_output(job: Job, classifier: Classifier, assess: Assess, progress: Progress) -> Tally:
    if len(job.inputs) == 1 or job.output.remote or job.output.standard:
        return run_job(job, classifier, assess, progress)
    scores = ScoreLog(job.output, classifier, assess)
    total = run_job(job, classifier, scores, progress)
    scores.discard()
    _tell_reused(scores.reused)
    return total


def _summed(
    done: Iterable[tuple[Tally, bool]], classifier: Classifier, progress: Progress
) -> Tally:
    """Add up jobs' tallies, each with whether an earlier run had finished it."""
    total, reused = Tally(list(classifier.labels)), 0
    for tally, earlier in done:
        total.add(tally)
        reused += tally.rows * earlier
        progress(tally.rows)
    _tell_reused(reused)
    return total


def _tell_reused(rows: int) -> None:
    if rows:
        log.info("%s rows were already scored", f"{rows:,}")
