"""Running a command's jobs, here or on a cluster."""

from collections.abc import Callable
from contextlib import nullcontext

from comity.jobs.job import Job, run_job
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
    if ray:
        from comity.jobs import cluster
    with cluster.connected(ray) if ray else nullcontext():
        if not is_folder(output):
            assess = cluster.spread(classifier) if ray else classifier.assess
            if len(jobs[0].inputs) == 1 or output.remote or output.standard:
                return run_job(jobs[0], classifier, assess, progress)
            scores = ScoreLog(output, classifier, assess)
            total = run_job(jobs[0], classifier, scores, progress)
            scores.discard()
            reused = scores.reused
        else:
            total, reused = Tally(list(classifier.labels)), 0
            here = (run_unless_done(job, classifier, output, progress) for job in jobs)
            for tally, earlier in cluster.run_folder(jobs, classifier, output) if ray else here:
                total.add(tally)
                reused += tally.rows * earlier
                progress(tally.rows if ray else 0)
    if reused:
        log.info("%s rows were already scored", f"{reused:,}")
    return total
