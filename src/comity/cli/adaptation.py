"""`comity train` when it adapts a model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from comity.cli.terminal import printable, progress, table
from comity.examples import Examples
from comity.metrics.summary import summarise
from comity.reports.render import figure
from comity.scoring.classifier import Classifier
from comity.scoring.storage.folder import write_folder
from comity.training.adaptation.adapt import adapt
from comity.training.adaptation.figures import Change, gained, kept
from comity.training.card import Table, model_card, summary_table
from comity.training.splits import sample as sampled
from comity.training.splits import without_test_rows

log = logging.getLogger(__name__)


def adapt_and_save(
    model: Classifier,
    given: Examples,
    output: Path,
    *,
    seed: int = 0,
    sample: int = 20_000,
    epochs: int | None = None,
) -> None:
    if epochs:
        log.info("--epochs has no effect on adapting, which runs until it converges")
    given = without_test_rows(given)
    rows = sampled(given, sample, seed)
    if len(rows) < len(given):
        log.info("learning from %d of the %d rows; --sample sets how many", len(rows), len(given))
    with progress("adapting", log_every=5) as report:
        adapted = adapt(model, rows, seed=seed, report=report)
        gains, keeps = gained(model, adapted, rows), kept(model, adapted)
    record = {
        "adapted_from": Path(model.name).name,
        "its_fingerprint": model.fingerprint,
        "labels_learned": ", ".join(rows.labels),
        "training_rows": len(rows),
        "seed": seed,
    }
    manifest = replace(adapted.manifest, record=record)
    own_rows = f"{len(rows):,} rows, each scored by a correction that was learned without it"
    shown = {
        f"Gained, on your {own_rows}:": _changes(gains, ".3f"),
        "Kept, on reference comments in English from outside any community:": _changes(
            keeps, ".0%"
        ),
    }
    thresholds = dict(zip(manifest.labels, manifest.thresholds, strict=True))
    scores = adapted.after[:, [manifest.labels.index(label) for label in rows.labels]]
    summary = summary_table(summarise(rows, scores, thresholds))
    figures: dict[str, Table] = {f"Measured on {own_rows}.": summary, **shown}
    write_folder(output, manifest, model_card(manifest, figures))

    for caption, lines in shown.items():
        print(f"{caption}\n{table(lines)}\n")
    if others := [label for label in model.labels if label not in rows.labels]:
        print(printable(f"Labels kept from {record['adapted_from']}: {', '.join(others)}."))
    for change in (*gains, *keeps):
        if change.is_loss:
            log.warning("worse than before: %s", change.name)


def _changes(changes: Sequence[Change], form: str) -> list[list[str]]:
    def row(change: Change) -> list[str]:
        gaps = (change.after - change.before, change.low, change.high)
        gap, low, high = (figure(value, f"+z{form}") for value in gaps)
        levels = (figure(value, form) for value in (change.before, change.after))
        return [change.name, *levels, gap, f"{low} to {high}"]

    return [["", "before", "after", "change", "95% interval"], *map(row, changes)]
