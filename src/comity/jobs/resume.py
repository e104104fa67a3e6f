"""Not doing again what an interrupted job had done.

Each finished piece of work leaves a receipt with its result, named by all that went into it.
The piece is a file where each input has its own output, and a chunk where they share one.
"""

import hashlib
import json
import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from comity import __version__
from comity.jobs.job import Job, Judge, Progress, run_job
from comity.jobs.tally import Tally
from comity.scoring.classifier import Classifier
from comity.scoring.results import Verdicts
from comity.tables.folders import RECEIPTS
from comity.tables.locations import Location


class Receipts:
    """A folder of one classifier's results."""

    def __init__(self, folder: Location, classifier: Classifier) -> None:
        self.folder = folder
        model = classifier.fingerprint, classifier.language
        settings = model, classifier.thresholds, classifier.policy.as_dict()
        self._settings = _digest([__version__, settings])

    def read(self, name: str, made_from: object) -> Any:
        """Return the result stored under a name, if it was made from the same; or else None."""
        if (receipt := self._file(name)).stamp():
            # A damaged receipt proves nothing.
            with receipt.reading() as path, suppress(ValueError, KeyError, TypeError):
                stored = json.loads(path.read_bytes())
                if stored["from"] == _digest([self._settings, made_from]):
                    return stored["result"]
        return None

    def write(self, name: str, made_from: object, result: object) -> None:
        with self._file(name).writing() as path:
            content = {"from": _digest([self._settings, made_from]), "result": result}
            path.write_text(json.dumps(content))

    def _file(self, name: str) -> Location:
        return self.folder / f"{_digest(name)}.json"


def folder_receipts(output: Location, classifier: Classifier) -> Receipts:
    return Receipts(output.absolute() / RECEIPTS, classifier)


def run_unless_done(
    classifier: Classifier, job: Job, receipts: Receipts, progress: Progress = lambda rows: None
) -> tuple[Tally, bool]:
    """Run a job of an output folder; return its tally, and whether an earlier run had done it."""
    (source,), name = job.inputs, str(job.output.absolute())
    options = job.format, job.defuse, job.remember_worst, job.keep, asdict(job.reading)
    made_from = [str(source.absolute()), stamp := source.stamp(), options]
    if stamp and (stored := receipts.read(name, [made_from, job.output.stamp()])):
        progress(stored["rows"])
        return Tally(**stored), True
    tally = run_job(job, classifier, progress=progress)
    receipts.write(name, [made_from, job.output.stamp()], asdict(tally))
    return tally, False


class ResumingJudge:
    """Keeps the verdicts of a job with one output beside it, until that output is whole."""

    def __init__(self, output: Path, classifier: Classifier, judge: Judge) -> None:
        self._folder = output.with_name(f".{output.name}.scores")
        self._receipts = Receipts(Location(str(self._folder)), classifier)
        self._classifier, self._judge = classifier, judge
        self.reused = 0

    def __call__(self, texts: list[str]) -> Verdicts:
        content = hashlib.sha256(np.fromiter(map(len, texts), np.int64).tobytes())
        content.update(b"".join([text.encode(errors="surrogatepass") for text in texts]))
        labels = self._classifier.labels
        if stored := self._receipts.read(content.hexdigest(), None):
            self.reused += len(texts)
            packed, supported, *lists = stored
            scores = np.frombuffer(bytes.fromhex(packed), "<f4").reshape(-1, len(labels))
            fired = self._classifier.fired(scores)
            return Verdicts(labels, scores, fired, np.array(supported), *lists)
        found = self._judge(texts)
        stored = [found.scores.astype("<f4").tobytes().hex(), found.supported.tolist()]
        stored += [found.languages, found.actions, found.rules]
        with suppress(FileNotFoundError):  # Another job on this output has just discarded them.
            self._receipts.write(content.hexdigest(), None, stored)
        return found

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
