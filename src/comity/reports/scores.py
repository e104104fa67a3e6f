"""The report on a scored input."""

from collections.abc import Sequence

from comity.jobs.tally import BINS, Tally
from comity.reports.excerpts import quote
from comity.reports.render import write_report
from comity.scoring.classifier import Classifier
from comity.tables.locations import Location


def write_score_report(
    destination: Location, model: Classifier, tally: Tally, inputs: Sequence[str]
) -> None:
    bins = [f"{n / BINS:.1f} to {(n + 1) / BINS:.1f}" for n in range(BINS)]
    histograms = (dict(zip(bins, counts, strict=True)) for counts in tally.histogram)
    write_report(
        destination,
        "scores.html",
        inputs=inputs,
        model=model,
        tally=tally,
        fired=dict(zip(tally.labels, tally.fired, strict=True)),
        histograms=dict(zip(tally.labels, histograms, strict=True)),
        worst=[(label, quote(text, score, at, model)) for score, label, at, text in tally.worst],
    )
