"""Training one model of the study, from labelled rows to a model folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from comity.examples import Examples
from comity.metrics.curves import mean_auc
from comity.metrics.summary import Summary
from comity.scoring.arrays import Floats
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Scorer
from comity.scoring.storage.folder import write_folder
from comity.scoring.storage.manifest import Manifest
from comity.scoring.text.steps import apply_steps
from comity.scoring.text.windows import Windows
from comity.scoring.tokenizers.pieces import PieceTokenizer
from comity.training.builders import build, tfidf_tokenizer
from comity.training.calibrate import calibrated, logits_of, uncalibrated_manifest
from comity.training.card import model_card, summary_table
from comity.training.export import export
from comity.training.fidelity import checked_export
from comity.training.loop import Schedule, fit, has_gpu
from comity.training.networks.linear import fit_linear
from comity.training.preparation import preparation_steps
from comity.training.settings import PIECE_LIMIT, Settings
from comity.training.splits import sample
from comity.training.unexported import Unexported

# Characters that about fill a network's input. TF-IDF has no limit, but a sentence would drown.
_WINDOWS = {"pieces": 560, "words": 1000, "tfidf": 5000}


@dataclass(frozen=True)
class Trained:
    """A model that is ready to save, and its figures."""

    manifest: Manifest
    summary: Summary
    quickest: Scorer
    """The manifest's scorer, or on a GPU a transformer as it was before its export."""

    def probabilities(self, texts: Sequence[str]) -> Floats:
        model = Pipeline(replace(self.manifest, scorer=self.quickest))
        return model.calibrate(logits_of(model, texts, torch.get_num_threads()))

    @property
    def caption(self) -> str:
        rows = f"{self.summary.rows:,} validation rows"
        return f"On {rows}, which also chose its epoch and thresholds:"

    def save(self, folder: Path) -> None:
        card = model_card(self.manifest, {self.caption: summary_table(self.summary)})
        write_folder(folder, self.manifest, card)


def train(
    settings: Settings,
    training: Examples,
    validation: Examples,
    *,
    checkpoint: Path | None = None,
    report: Callable[[float], None] = lambda share: None,
) -> Trained:
    """Train a model. The validation rows choose its epoch, calibration and thresholds."""
    # The sample has too many labelled rows, which teach the most. Calibration, on validation rows
    # weighted to their true shares, corrects the scores for that.
    training = sample(training, settings.sample, settings.seed, reweigh=False)
    validation = sample(
        validation, settings.sample and max(settings.sample // 6, 500), settings.seed
    )
    steps = preparation_steps(settings.preparation)
    rows = replace(training, texts=apply_steps(steps, training.texts))
    epoch, on_gpu = None, None
    if settings.architecture == "linear":
        tfidf = tfidf_tokenizer(rows.texts, settings.vocabulary)
        scorer = export(fit_linear(tfidf, rows, settings.regularisation), tfidf)
    else:
        network, tokenizer = build(settings, rows)
        in_training = tokenizer
        if isinstance(tokenizer, PieceTokenizer):
            # Better to be refused now than after hours.
            checked_export(network, tokenizer, rows.texts, int8=False)
            unread = PIECE_LIMIT - settings.training_tokens
            in_training = replace(tokenizer, limit=tokenizer.limit - unread)
        schedule = Schedule(
            epochs=settings.epochs,
            learning_rate=settings.learning_rate,
            batch_size=settings.batch_size,
            optimiser=settings.optimiser,
            seed=settings.seed,
            clipping=settings.clipping,
            boosts={"head": settings.head_boost},
        )
        epoch = fit(
            network,
            in_training,
            lambda _: rows,
            schedule,
            validation=replace(validation, texts=apply_steps(steps, validation.texts)),
            judge=lambda logits: mean_auc(validation.targets, logits, validation.weights),
            checkpoint=checkpoint,
            report=report,
        )
        if isinstance(tokenizer, PieceTokenizer):
            scorer = checked_export(network, tokenizer, rows.texts)
            on_gpu = Unexported(network, tokenizer) if has_gpu() else None
        else:
            scorer = export(network, tokenizer)
    windows = Windows(_WINDOWS[scorer.tokenizer.type])
    manifest = uncalibrated_manifest(training, steps, windows, on_gpu or scorer)
    manifest, summary = calibrated(manifest, validation, torch.get_num_threads())
    record = settings.in_use() | {"training_rows": len(training), "epoch_kept": epoch}
    if settings.vectors:  # A model is shared; the layout of its maker's disk should not be.
        record["vectors"] = Path(settings.vectors).name
    return Trained(replace(manifest, scorer=scorer, record=record), summary, manifest.scorer)
