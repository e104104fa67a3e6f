"""Combining the runs that differ only in their seed."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from comity.metrics.bootstrap import interval
from comity.metrics.curves import Array
from comity.study.plan import Run
from comity.study.results import Measured


@dataclass(frozen=True)
class Repeats:
    """The finished runs of one set of settings, each with its own seed."""

    runs: list[Measured]

    @property
    def first(self) -> Run:
        return self.runs[0].outcome.run

    @property
    def aucs(self) -> Array:
        return np.array([run.summary.macro["auc"] for run in self.runs])

    @property
    def auc(self) -> float:
        return float(self.aucs.mean())

    @property
    def resampled(self) -> Array:
        """The mean AUC over seeds, on each resample of the test rows."""
        mean: Array = np.mean([run.resampled for run in self.runs], axis=0)
        return mean

    @property
    def seed_chance_known(self) -> bool:
        """Whether several seeds were run, or no seed could matter."""
        run = self.first
        # A regression draws nothing, but the seed also draws a sample and deals a search's folds.
        exact = run.settings.architecture == "linear" and not (run.settings.sample or run.search)
        return exact or len(self.runs) > 1


def by_settings(runs: list[Measured]) -> list[Repeats]:
    groups = defaultdict(list)
    for measured in runs:
        run = measured.outcome.run
        # A finished run has a note only if an earlier method trained it. That is no repeat.
        key = replace(run.settings, seed=0), repr(run.search), run.folds, measured.outcome.note
        groups[key].append(measured)
    return [Repeats(group) for group in groups.values()]


def seed_margin(*samples: Array) -> float:
    """Return half of Welch's 95% interval for one mean over seeds, or for the gap between two.

    A sample of one seed adds nothing, since it cannot show its own spread.
    """
    terms = [(aucs.var(ddof=1) / len(aucs), len(aucs) - 1) for aucs in samples if len(aucs) > 1]
    if not (total := sum(variance for variance, _ in terms)):
        return 0.0
    freedom = total**2 / sum(variance**2 / degrees for variance, degrees in terms)
    return float(stdtrit(freedom, 0.975)) * math.sqrt(total)


def combined_interval(figure: float, resampled: Array, margin: float) -> tuple[float, float]:
    """Widen the test rows' interval by the seeds' margin. Independent errors add as squares."""
    low, high = interval(resampled)
    return figure - math.hypot(figure - low, margin), figure + math.hypot(high - figure, margin)
