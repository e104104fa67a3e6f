"""Carrying out a plan's runs, each from where it stopped."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from comity.atomic import replacing
from comity.errors import ComityError, UnavailableError
from comity.examples import Examples
from comity.metrics.curves import defined_mean, mean_auc
from comity.scoring.arrays import Floats
from comity.scoring.classifier import Classifier
from comity.study.plan import Run
from comity.study.store import REVISION, Outcome, RunFolder, digest, outdated_note
from comity.training.checkpoints import seconds_spent
from comity.training.settings import Settings
from comity.training.splits import divide, fold_numbers, hold_out, sample
from comity.training.train import train

Report = Callable[[float], None]
# Rough time a row and epoch, against a recurrent network's. Only the time left is judged by it.
_COSTS = {"linear": 0.1, "ffnn": 0.3, "cnn": 0.3, "transformer": 60.0}


class Runner:
    def __init__(self, folder: Path, training: Examples, validation: Examples, test: Examples):
        self._folder, self._training, self._validation, self._test = (
            folder,
            training,
            validation,
            test,
        )
        self._data, self._test_digest = digest(training) + digest(validation), digest(test)

    def work(self, run: Run) -> float:
        """Return about how much training the run still needs, in no particular unit."""
        if self._run_folder(run).read("result"):
            return 0.0
        settings = run.settings
        rows = min(settings.sample or len(self._training), len(self._training))
        fits = 1 + len(run.trials()) * (run.folds or 1)
        return _COSTS.get(settings.architecture, 1.0) * rows * settings.epochs * fits

    def finish(self, run: Run, report: Report) -> Outcome:
        """Return the run's outcome, training it if need be. No fault of the run is raised."""
        folder = self._run_folder(run)
        try:
            record = folder.read("result") if folder.model.is_dir() else None
            record = record or self._train(run, folder, report)
            path = folder.scores_path(self._test_digest)
            if not path.exists():
                self._save_scores(folder, Classifier(folder.model).predict_proba)
            note = outdated_note(run, record)
            return Outcome(run, "done", note, record, np.load(path), folder.model)
        except UnavailableError as error:
            return Outcome(run, "not run", str(error))
        except Exception as error:
            return Outcome(
                run, "failed", str(error) if isinstance(error, ComityError) else repr(error)
            )

    def _run_folder(self, run: Run) -> RunFolder:
        return RunFolder(self._folder, run, self._data)

    def _train(self, run: Run, folder: RunFolder, report: Report) -> dict[str, Any]:
        count = len(run.trials()) + 1
        trials: list[dict[str, Any]] = []
        for number, changes in enumerate(run.trials()):
            aucs = list(self._held_out_aucs(run, replace(run.settings, **changes), folder, number))
            deviation = float(np.nanstd(aucs, ddof=1)) if run.folds else None
            trials.append({"changes": changes, "auc": defined_mean(aucs), "deviation": deviation})
            report((number + 1) / count)
        best: Any = max(
            trials, key=lambda trial: np.nan_to_num(trial["auc"]), default={"changes": {}}
        )
        start = time.perf_counter() - seconds_spent(folder.checkpoint)
        trained = train(
            replace(run.settings, **best["changes"]),
            self._training,
            self._validation,
            checkpoint=folder.checkpoint,
            report=lambda share: report((count - 1 + share) / count),
        )
        trained.save(folder.model)
        record = {
            "revision": REVISION,
            "settings": trained.manifest.record,
            "seconds": time.perf_counter() - start,
            "validation_auc": trained.summary.macro["auc"],
            "cross_validation_auc": best["auc"] if run.folds else None,
            "thresholds": dict(
                zip(trained.manifest.labels, trained.manifest.thresholds, strict=True)
            ),
            "trials": trials,
        }
        # Testing a transformer takes long too, so a stop there must not cost its training.
        folder.write("result", record)
        folder.checkpoint.unlink(missing_ok=True)
        self._save_scores(folder, trained.probabilities)
        return record

    def _save_scores(self, folder: RunFolder, score: Callable[[Sequence[str]], Floats]) -> None:
        with replacing(folder.scores_path(self._test_digest)) as draft:
            np.save(draft, score(self._test.texts))

    def _held_out_aucs(
        self, run: Run, settings: Settings, folder: RunFolder, trial: int
    ) -> Iterator[float]:
        for fold in range(run.folds or 1):
            name = f"trials/{trial}_{fold}"
            if (stored := folder.read(name)) is None:
                stored = {"auc": self._fold_auc(settings, fold, run.folds)}
                folder.write(name, stored)
            yield stored["auc"]

    def _fold_auc(self, settings: Settings, fold: int, folds: int | None) -> float:
        if not folds:
            return train(settings, self._training, self._validation).summary.macro["auc"]
        rows = sample(self._training, settings.sample, settings.seed)
        kept, held = divide(rows, fold_numbers(rows, folds, settings.seed) == fold)
        # The fold judges the model, so it must not also choose the epoch.
        trained = train(settings, *hold_out(kept, 10, settings.seed))
        return mean_auc(held.targets, trained.probabilities(held.texts), held.weights)
