"""The gap between each two models that differ in one choice, and whether it is more than chance."""

from itertools import combinations
from typing import Any

from comity.study.plan import Run
from comity.study.results import CHOICES
from comity.study.seeds import Repeats, combined_interval, seed_margin

COLUMNS = ["choice", "better", "worse", "gap", "low", "high", "verdict", "seeds"]
_DECIMALS = 4  # As the report shows them: no gap is clear "from +0.0000".


def comparisons(models: list[Repeats]) -> list[dict[str, Any]]:
    found = []
    for pair in combinations(models, 2):
        better, worse = sorted(pair, key=lambda model: -model.auc)
        if choice := _differing_choice(better.first, worse.first):
            gap, margin = better.auc - worse.auc, seed_margin(better.aucs, worse.aucs)
            low, high = combined_interval(gap, better.resampled - worse.resampled, margin)
            if not round(low, _DECIMALS) > 0:
                verdict = "within noise"
            elif better.seed_chance_known and worse.seed_chance_known:
                verdict = "clear"
            else:
                verdict = "needs more seeds"
            seeds = min(len(better.runs), len(worse.runs))
            cells = choice, better.first.name, worse.first.name, gap, low, high, verdict, seeds
            found.append(dict(zip(COLUMNS, cells, strict=True)))
    return found


def _differing_choice(one: Run, other: Run) -> str | None:
    """Return the choice in which two runs differ, if they differ in nothing else but the seed."""
    if (one.search, one.folds) != (other.search, other.folds):
        return None
    ours, theirs = one.settings.in_use(), other.settings.in_use()
    if ours.keys() == theirs.keys():
        differing = {key for key in ours if ours[key] != theirs[key]} - {"seed"}
    else:
        # Linear models, word networks and transformers each have settings of their own, so all
        # that they can share is their text.
        differing = {k for k in ("architecture", "preparation", "sample") if ours[k] != theirs[k]}
    if "representation" in differing:  # It brings its own file and size of vocabulary.
        differing -= {"vectors", "vocabulary"}
    return differing.pop() if len(differing) == 1 and differing <= {*CHOICES} else None
