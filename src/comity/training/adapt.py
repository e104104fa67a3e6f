"""Adapting a bundled model, or one adapted from it, to a community's own labelled rows."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from comity.errors import InputError
from comity.examples import Examples
from comity.metrics.calibration import fit_sigmoid
from comity.metrics.curves import Ranking, mean_auc
from comity.metrics.summary import Summary, summarise
from comity.scoring.arrays import Floats
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Average, BySentence, Cascade, Network, Scorer
from comity.scoring.storage.folder import read_folder
from comity.scoring.text.steps import reading_steps
from comity.scoring.tokenizers.lexicon import LexiconTokenizer
from comity.training.builders import output_layer
from comity.training.calibrate import calibrated, logits_of, uncalibrated_manifest
from comity.training.disguise import disguise
from comity.training.export import export
from comity.training.loop import Schedule, fit
from comity.training.perspective_scale import inherited_maps
from comity.training.reopen import reopened, with_own_words
from comity.training.splits import hold_out, training_and_validation
from comity.training.train import Trained

_LEAST_ROWS = 30
# Word vectors can move fast without harm: only the words that the rows hold are touched.
_RATES = {
    "grams": (1e-3, {"table": 20.0, "mix": 3.0, "head": 3.0}),
    "lexicon": (1e-3, {"table": 20.0, "mix": 3.0, "head": 3.0}),
    "pieces": (1e-4, {"head": 10.0}),
}
_STEPS = 400  # Aimed at, by the number of epochs.
_DISGUISED = 0.15


@dataclass(frozen=True, kw_only=True)
class Adapted(Trained):
    """With `before`: the starting model on the same held-out rows, by its nearest labels."""

    before: Summary


def adapt(
    start: Path,
    rows: Examples,
    *,
    seed: int = 0,
    epochs: int | None = None,
    report: Callable[[float], None] = lambda share: None,
) -> Adapted:
    """Tune every stage of a model. The result has the rows' labels, whatever the model had."""
    manifest = read_folder(start)
    if "shapes" not in manifest.record:
        raise InputError(f"{start} is not a bundled model or adapted from one; pass --architecture")
    if len(rows) < _LEAST_ROWS:
        raise InputError(f"adapting needs at least {_LEAST_ROWS} labelled rows, not {len(rows)}")
    rest, held = hold_out(rows, 5, seed)
    training, validation = training_and_validation(rest, seed)
    original = Pipeline(manifest)
    parts = original.networks
    shapes, count = manifest.record["shapes"], len(manifest.labels)
    parts = [
        with_own_words(*each, count, training.texts) for each in zip(parts, shapes, strict=True)
    ]
    steps = list(manifest.text_steps)
    if isinstance(first := parts[0].tokenizer, LexiconTokenizer):
        steps = reading_steps(first.lexicon, correct_spelling=True)
    scorer = _with_networks(manifest.scorer, iter(parts), list(range(count)))
    opened = Pipeline(replace(manifest, text_steps=steps, scorer=scorer))
    fitting, judging = (_worst_windows(opened, part) for part in (training, validation))
    logits = opened.logits(fitting.texts)
    sources = _nearest_labels(manifest.labels, logits, training)
    epochs = epochs or int(np.clip(_STEPS * 16 // len(training), 2, 12))
    tuned_parts = []
    for number, (part, shape) in enumerate(zip(parts, shapes, strict=True)):
        network = reopened(part, shape, count)
        _start_labels(output_layer(network), sources, logits, training)
        rate, boosts = _RATES[part.tokenizer.type]
        schedule = Schedule(epochs, rate, batch_size=16, seed=seed, boosts=boosts)
        fit(
            network,
            part.tokenizer,
            lambda epoch: _disguised(opened, fitting, seed + epoch),
            schedule,
            validation=judging,
            judge=lambda logits: mean_auc(judging.targets, logits, judging.weights),
            report=lambda share, done=number: report((done + share) / len(parts)),  # type: ignore[misc]
        )
        tuned_parts.append(export(network, part.tokenizer))
    scorer = _with_networks(manifest.scorer, iter(tuned_parts), sources)
    final, _ = calibrated(uncalibrated_manifest(rows, steps, manifest.windows, scorer), validation)
    record = {"adapted_from": start.name, "training_rows": len(training), "seed": seed}
    maps = inherited_maps(original, Pipeline(final), validation)
    final = replace(final, perspective=maps, record=record | {"shapes": shapes})
    after = Pipeline(final)
    return Adapted(
        final,
        _measured(after, held, list(range(len(sources)))),
        "held-out rows that had no part in training",
        before=_measured(original, held, sources),
    )


def _nearest_labels(known: list[str], logits: Floats, rows: Examples) -> list[int]:
    """For each label, the model's label of that name, or else the one that ranks it best."""

    def best(truth: Floats) -> int:
        aucs = [Ranking(truth, column).curve(rows.weights).auc for column in logits.T]
        return int(np.argmax(np.nan_to_num(aucs)))

    columns = zip(rows.labels, rows.targets.T, strict=True)
    return [known.index(label) if label in known else best(truth) for label, truth in columns]


def _start_labels(layer: nn.Linear, sources: list[int], logits: Floats, rows: Examples) -> None:
    """Start each label as the best rescaling of its source, so that a poor guess is not kept."""
    columns = zip(rows.targets.T, logits.T[sources], strict=True)
    slopes, intercepts = torch.tensor([fit_sigmoid(*pair, rows.weights) for pair in columns]).T
    slopes = slopes.clamp(max=1)
    layer.weight = nn.Parameter(layer.weight.data[sources] * slopes[:, None])
    layer.bias = nn.Parameter(layer.bias.data[sources] * slopes + intercepts)


def _worst_windows(model: Pipeline, rows: Examples) -> Examples:
    """Stand for each long text by its most suspect window, as scoring does."""
    texts = model.prepare(rows.texts)
    for row, text in enumerate(texts):
        if len(parts := model.manifest.windows.split(text)) > 1:
            texts[row] = parts[model.networks[0].logits(parts).max(axis=1).argmax()]
    return replace(rows, texts=texts)


def _disguised(model: Pipeline, rows: Examples, seed: int) -> Examples:
    """Disguise some rows, so that new words are learned in more than one spelling."""
    rng = random.Random(seed)
    texts = [
        model.prepare([disguise(text, rng, {})])[0] if rng.random() < _DISGUISED else text
        for text in rows.texts
    ]
    return replace(rows, texts=texts)


def _with_networks(scorer: Scorer, networks: Iterator[Network], sources: list[int]) -> Scorer:
    if isinstance(scorer, Average):
        inner = [_with_networks(each, networks, sources) for each in scorer.scorers]
        return replace(scorer, scorers=inner)
    if isinstance(scorer, Cascade):
        cheap, costly = (_with_networks(each, networks, sources) for each in scorer.children)
        weights = [scorer.costly_weights[source] for source in sources]
        return replace(scorer, cheap=cheap, costly=costly, costly_weights=weights)
    if isinstance(scorer, BySentence):
        return replace(scorer, scorer=_with_networks(scorer.scorer, networks, sources))
    return next(networks)


def _measured(model: Pipeline, rows: Examples, columns: list[int]) -> Summary:
    scores = model.calibrate(logits_of(model, rows.texts))[:, columns]
    thresholds = (model.manifest.thresholds[column] for column in columns)
    return summarise(rows, scores, dict(zip(rows.labels, thresholds, strict=True)))
