"""Writing a study's `results.csv`, `comparisons.csv` and `report.html`."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from comity.examples import Examples
from comity.metrics.bootstrap import RESAMPLES
from comity.metrics.curves import POSITIVE, curves, ratio
from comity.reports import plots
from comity.reports.evaluation import curve_plots, worst_mistakes
from comity.reports.render import write_report
from comity.study.comparisons import COLUMNS, comparisons
from comity.study.results import Measured, measure, result_row, write_rows
from comity.study.seeds import Repeats, by_settings, combined_interval, seed_margin
from comity.study.store import Outcome
from comity.tables.locations import Location

FILES = ("results.csv", "comparisons.csv", "report.html")
_PLOTTED = 0.1
_LENGTHS = (0, 10, 25, 50, 100, 200, 400)


def write_study(
    folder: Path, outcomes: list[Outcome], training: Examples, test: Examples
) -> list[dict[str, Any]]:
    """Write the three files, and return the rows of `results.csv`."""
    measured = {o.run.name: measure(o, test) for o in outcomes if o.status == "done"}
    results = [result_row(o, measured.get(o.run.name), folder) for o in outcomes]
    repeats = by_settings(list(measured.values()))
    pairs = comparisons(repeats)
    by_name = {row["name"]: row for row in results}
    models = [_over_seeds(model, by_name) for model in repeats]
    fullest = max(results, key=len)
    write_rows(folder / "results.csv", results, list(fullest))
    write_rows(folder / "comparisons.csv", pairs, COLUMNS)
    write_report(
        Location(str(folder / "report.html")),
        "study.html",
        labels=training.labels,
        test_rows=len(test),
        resamples=RESAMPLES,
        models=models,
        noted=[row for row in results if row["note"]],
        comparisons=pairs,
        overview=_overview(models),
        data=_described(training),
        runs=[_detail(run, test) for run in measured.values()],
    )
    return results


def _over_seeds(model: Repeats, results: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Return the first seed's row of results, with the figures of all its seeds."""
    rows = [results[run.outcome.run.name] for run in model.runs]
    low, high = combined_interval(model.auc, model.resampled, seed_margin(model.aucs))
    averaged = ("auc", "micro_f1", "macro_f1", "seconds")
    return {
        **rows[0],
        **{name: float(np.mean([row[name] for row in rows])) for name in averaged},
        "auc_low": low,
        "auc_high": high,
        "seeds": len(rows),
        "seed_deviation": float(model.aucs.std(ddof=1)) if len(rows) > 1 else None,
        "epochs_kept": [row["epoch_kept"] for row in rows if row["epoch_kept"]],
    }


def _overview(done: list[dict[str, Any]]) -> Markup:
    if not done:
        return Markup()
    # A run far behind would squeeze all the others into one spot.
    least = max(row["auc"] for row in done) - _PLOTTED
    title = f"Mean AUC, of the runs within {_PLOTTED} of the best"
    done = [row for row in done if row["auc"] >= least]
    arms = {r["name"]: (r["auc"], r["auc_low"], r["auc_high"], r["paper_auc"]) for r in done}
    costs = defaultdict(list)
    for row in done:
        costs[row["architecture"]].append((row["name"], row["seconds"], row["auc"]))
    return plots.intervals(title, arms) + plots.scatter("Cost and quality", costs, "Mean AUC")


def _described(rows: Examples) -> dict[str, Any]:
    positive = (rows.targets >= POSITIVE).astype(np.float64)
    centred = positive - positive.mean(axis=0)
    spread = np.linalg.norm(centred, axis=0)
    counts = np.histogram([len(text.split()) for text in rows.texts], [*_LENGTHS, np.inf])[0]
    names = [f"{start} to {end - 1}" for start, end in pairwise(_LENGTHS)]
    return {
        "counts": dict(zip(rows.labels, positive.sum(axis=0), strict=True)),
        "together": positive.T @ positive,
        "correlation": ratio(centred.T @ centred, np.outer(spread, spread)),
        "lengths": dict(zip([*names, f"{_LENGTHS[-1]} or more"], counts, strict=True)),
    }


def _detail(run: Measured, test: Examples) -> dict[str, Any]:
    record, scores = run.outcome.record, run.outcome.scores
    assert record is not None and scores is not None
    each = dict(zip(test.labels, curves(test.targets, scores, test.weights), strict=True))
    return record | {
        "name": run.outcome.run.name,
        "summary": run.summary,
        "curves": curve_plots(each),
        "mistakes": worst_mistakes(test, scores, record["thresholds"], 3),
    }
