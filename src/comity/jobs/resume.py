"""Not doing again what an interrupted job had done."""

import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from comity.atomic import replacing
from comity.jobs.job import Assess, Assessment, Job, run_job
from comity.jobs.tally import Tally
from comity.scoring.classifier import Classifier
from comity.tables.locations import Location


def run_unless_done(
    job: Job,
    classifier: Classifier,
    folder: Location,
    progress: Callable[[int], object] = lambda rows: None,
) -> tuple[Tally, bool]:
    """Run a job of an output folder; return its tally, and whether an earlier run had done it.

    A receipt beside the outputs names the input, model and options that each one came from.
    """
    name = str(job.output.absolute()).removeprefix(str(folder.absolute()).rstrip("/"))
    receipt = folder / f".comity/{_digest(name)}.json"
    source = job.inputs[0]
    stamp = source.stamp()
    options = job.format, job.defuse, job.quotes, asdict(job.reading), classifier.thresholds
    made_from = _digest([str(source.absolute()), stamp, classifier.fingerprint, options])
    if stamp and receipt.stamp():
        with receipt.reading() as path:
            try:
                stored = json.loads(path.read_bytes())
                if (stored["from"], stored["output"]) == (made_from, job.output.stamp()):
                    tally = Tally(**stored["tally"])
                    progress(tally.rows)
                    return tally, True
            except (ValueError, KeyError, TypeError):
                pass  # A damaged receipt proves nothing.
    tally = run_job(job, classifier, progress=progress)
    with receipt.writing() as path:
        content = {"from": made_from, "output": job.output.stamp(), "tally": asdict(tally)}
        path.write_text(json.dumps(content))
    return tally, False


class ScoreLog:
    """Keeps the scores of a job with one output beside it, until that output is whole."""

    def __init__(self, output: Location, classifier: Classifier, assess: Assess) -> None:
        path = Path(output.address)
        self._folder = path.with_name(f".{path.name}.scores")
        self._model, self._assess = classifier.fingerprint, assess
        self.reused = 0

    def __call__(self, texts: list[str]) -> Assessment:
        digest = hashlib.sha256(f"{self._model}{list(map(len, texts))}".encode())
        digest.update("".join(texts).encode(errors="surrogatepass"))
        path = self._folder / f"{digest.hexdigest()[:32]}.npy"
        try:
            stored = np.load(path)
        except (OSError, ValueError, EOFError):
            scores, supported = self._assess(texts)
            with replacing(path) as draft:
                np.save(draft, np.column_stack([scores, supported]))
            return scores, supported
        self.reused += len(texts)
        return stored[:, :-1], stored[:, -1] > 0

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
