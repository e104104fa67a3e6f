"""A study's figures: a row a run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from comity.atomic import replacing
from comity.examples import Examples
from comity.metrics.bootstrap import interval, resampled_aucs
from comity.metrics.curves import Array
from comity.metrics.summary import Summary, summarise
from comity.study.paper import paper_figures
from comity.study.store import Outcome
from comity.tables.delimited_output import write_delimited

CHOICES = ("architecture", "representation", "preparation", "encoder", "head")


@dataclass(frozen=True)
class Measured:
    """A finished run on the test rows."""

    outcome: Outcome
    summary: Summary
    untuned: Summary
    """At a threshold of 0.5, as most of the paper's tables are."""
    resampled: Array


def measure(outcome: Outcome, test: Examples) -> Measured:
    assert outcome.record is not None and outcome.scores is not None
    return Measured(
        outcome,
        summarise(test, outcome.scores, outcome.record["thresholds"]),
        summarise(test, outcome.scores, dict.fromkeys(test.labels, 0.5)),
        resampled_aucs(test.targets, outcome.scores, test.weights),
    )


def result_row(outcome: Outcome, measured: Measured | None, folder: Path) -> dict[str, Any]:
    run, record = outcome.run, outcome.record or {}
    settings = record.get("settings") or run.settings.in_use()
    paper_auc, paper_f1 = paper_figures(run.settings, bool(run.search))
    row = {"name": run.name} | {name: settings.get(name) for name in CHOICES}
    row |= {"status": outcome.status, "auc": None, "auc_low": None, "auc_high": None}
    row |= {"paper_auc": paper_auc, "paper_macro_f1": paper_f1}
    if measured is not None and outcome.model is not None:
        summary, (low, high) = measured.summary, interval(measured.resampled)
        row |= {"auc": summary.macro["auc"], "auc_low": low, "auc_high": high}
        for mean, figures in (("micro", summary.micro), ("macro", summary.macro)):
            row |= {f"{mean}_{name}": figures[name] for name in ("precision", "recall", "f1")}
        row |= {"macro_f1_at_half": measured.untuned.macro["f1"], "mcc": summary.macro["mcc"]}
        row |= {"exact_match": summary.exact_match, "test_rows": summary.rows}
        row |= {name: settings.get(name) for name in ("training_rows", "epochs", "epoch_kept")}
        row |= {name: record[name] for name in ("validation_auc", "cross_validation_auc")}
        row |= {"seconds": round(record["seconds"], 1)}
        row |= {"model": outcome.model.relative_to(folder).as_posix()}
    return row | {"note": outcome.note, "seed": run.settings.seed}


def write_rows(path: Path, rows: list[dict[str, Any]], columns: list[str]) -> None:
    cells = [[row.get(name) for name in columns] for row in rows]
    rounded = [[round(c, 5) if isinstance(c, float) else c for c in row] for row in cells]
    with replacing(path) as draft:
        write_delimited(draft, columns, [rounded], ",", defuse=True)
