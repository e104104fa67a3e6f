"""Training one model of the study, from labelled rows to a model folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from comity.examples import Examples
from comity.metrics.curves import mean_auc
from comity.metrics.summary import Summary
from comity.scoring.storage.folder import Part, write_folder
from comity.scoring.storage.manifest import Manifest
from comity.scoring.text.preparation import PREPARATIONS
from comity.training.builders import build, tfidf_reader
from comity.training.card import model_card
from comity.training.export import export
from comity.training.finish import plain_manifest, running, tuned
from comity.training.loop import Schedule, fit
from comity.training.networks.linear import fit_linear
from comity.training.settings import Settings
from comity.training.splits import sample

# Characters that about fill a network's input. TF-IDF has no limit, but a sentence would drown.
_WINDOWS = {"pieces": 560, "words": 1000, "tfidf": 5000}


@dataclass(frozen=True)
class Trained:
    """A model that is ready to save, and its figures."""

    manifest: Manifest
    parts: list[Part]
    summary: Summary
    measured_on: str = "validation rows, which also chose its epoch and thresholds"

    def save(self, folder: Path) -> None:
        card = model_card(self.manifest, self.summary, self.measured_on)
        write_folder(folder, self.manifest, self.parts, card)


def train(
    settings: Settings,
    training: Examples,
    validation: Examples,
    *,
    checkpoint: Path | None = None,
    report: Callable[[float], None] = lambda share: None,
) -> Trained:
    """Train a model. The validation rows choose its epoch, calibration and thresholds."""
    # Unweighted, a sample teaches more a step; calibration on weighted rows undoes its tilt.
    training = sample(training, settings.sample, settings.seed, reweigh=False)
    validation = sample(
        validation, settings.sample and max(settings.sample // 6, 500), settings.seed
    )
    prepare = PREPARATIONS[settings.preparation]
    rows = replace(training, texts=prepare(training.texts))
    epoch = None
    if settings.architecture == "linear":
        tfidf = tfidf_reader(rows.texts, settings.vocabulary)
        part: Part = tfidf, export(fit_linear(tfidf, rows, settings.regularisation), tfidf)
    else:
        network, reader = build(settings, rows)
        schedule = Schedule(
            epochs=settings.epochs,
            learning_rate=settings.learning_rate,
            batch_size=settings.batch_size,
            optimiser=settings.optimiser,
            seed=settings.seed,
        )
        epoch = fit(
            network,
            reader,
            lambda _: rows,
            schedule,
            validation=replace(validation, texts=prepare(validation.texts)),
            judge=lambda logits: mean_auc(validation.targets, logits, validation.weights),
            checkpoint=checkpoint,
            report=report,
        )
        part = reader, export(network, reader)
    plain = plain_manifest(training, settings.preparation, _WINDOWS[part[0].kind])
    manifest, summary = tuned(running(plain, [part]), validation)
    record = settings.in_use() | {"training_rows": len(training), "epoch_kept": epoch}
    if settings.vectors:  # A model is shared; the layout of its maker's disk should not be.
        record["vectors"] = Path(settings.vectors).name
    return Trained(replace(manifest, record=record), [part], summary)
