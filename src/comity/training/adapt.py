"""Adapting a bundled model, or one adapted from it, to a community's own labelled rows."""

import random
from collections.abc import Callable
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
from comity.scoring.folder import Part, read_folder
from comity.scoring.grams import GramReader
from comity.scoring.manifest import Manifest
from comity.scoring.model import Model
from comity.scoring.reader import Floats
from comity.scoring.windows import windows
from comity.training.builders import output_layer
from comity.training.disguise import disguise
from comity.training.export import export, restore
from comity.training.finish import logits_of, mostly_english, running, tuned
from comity.training.gram_network import GramNetwork
from comity.training.loop import Schedule, fit
from comity.training.splits import hold_out, training_and_validation
from comity.training.train import Trained

_LEAST_ROWS = 30
# Word vectors can move fast without harm: only the words that the rows hold are touched.
_RATES = {
    "grams": (1e-3, {"table": 20.0, "mix": 3.0, "head": 3.0}),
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
    manifest, parts = read_folder(start)
    if "shapes" not in manifest.record:
        raise InputError(f"{start} is not a bundled model or adapted from one; pass --architecture")
    if len(rows) < _LEAST_ROWS:
        raise InputError(f"adapting needs at least {_LEAST_ROWS} labelled rows, not {len(rows)}")
    rest, held = hold_out(rows, 5, seed)
    training, validation = training_and_validation(rest, seed)
    original = running(manifest, parts)
    logits = logits_of(original, training.texts)
    sources = _nearest_labels(manifest.labels, logits, training)
    fitting, judging = (_worst_windows(original, part) for part in (training, validation))
    epochs = epochs or int(np.clip(_STEPS * 16 // len(training), 2, 12))
    tuned_parts = []
    for number, (part, shape) in enumerate(zip(parts, manifest.record["shapes"], strict=True)):
        network = _restored(part, shape, len(manifest.labels))
        _start_labels(output_layer(network), sources, logits, training)
        rate, boosts = _RATES[part[0].kind]
        schedule = Schedule(epochs, rate, batch_size=16, seed=seed, boosts=boosts)
        fit(
            network,
            part[0],
            lambda epoch: _disguised(original, fitting, seed + epoch),
            schedule,
            validation=judging,
            judge=lambda logits: mean_auc(judging.targets, logits, judging.weights),
            report=lambda share, done=number: report((done + share) / len(parts)),  # type: ignore[misc]
        )
        tuned_parts.append((part[0], export(network, part[0])))
    relabelled = _relabelled(manifest, rows, sources)
    final, _ = tuned(running(relabelled, tuned_parts), validation)
    record = {"adapted_from": start.name, "training_rows": len(training), "seed": seed}
    final = replace(final, record=record | {"shapes": manifest.record["shapes"]})
    after = running(final, tuned_parts)
    return Adapted(
        final,
        tuned_parts,
        _measured(after, held, list(range(len(sources)))),
        "held-out rows that had no part in training",
        before=_measured(original, held, sources),
    )


def _restored(part: Part, shape: dict[str, object], labels: int) -> nn.Module:
    reader, exported = part
    network: nn.Module
    if isinstance(reader, GramReader):
        network = GramNetwork(len(reader.table.known), labels, **shape)  # type: ignore[arg-type]
    else:
        from comity.training.transformer import TransformerNetwork, blank_encoder

        encoder = blank_encoder(shape)
        encoder.pooler = None
        network = TransformerNetwork(encoder, labels, head="mean-max", dropout=0.1, blames=True)
        network.freeze(0)
    restore(network, exported)
    return network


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


def _worst_windows(model: Model, rows: Examples) -> Examples:
    """Stand for each long text by its most suspect window, as scoring does."""
    texts = model.prepare(rows.texts)
    for row, text in enumerate(texts):
        if len(parts := windows(text, model.manifest.window)) > 1:
            texts[row] = parts[model.stages[0].logits(parts).max(axis=1).argmax()]
    return replace(rows, texts=texts)


def _disguised(model: Model, rows: Examples, seed: int) -> Examples:
    """Disguise some rows, so that new words are learned in more than one spelling."""
    rng = random.Random(seed)
    texts = [disguise(text, rng, {}) if rng.random() < _DISGUISED else text for text in rows.texts]
    return replace(rows, texts=model.prepare(texts))


def _relabelled(manifest: Manifest, rows: Examples, sources: list[int]) -> Manifest:
    count, labels = len(sources), set(rows.labels)
    return replace(
        manifest,
        labels=list(rows.labels),
        thresholds=[0.5] * count,
        slopes=[1.0] * count,
        intercepts=[0.0] * count,
        blend=manifest.blend and [manifest.blend[source] for source in sources],
        at_most={k: v for k, v in manifest.at_most.items() if {k, v} <= labels},
        english=mostly_english(rows.texts),
        perspective={},  # It was fitted to the old scores.
    )


def _measured(model: Model, rows: Examples, columns: list[int]) -> Summary:
    scores = model.calibrate(logits_of(model, rows.texts))[:, columns]
    thresholds = (model.manifest.thresholds[column] for column in columns)
    return summarise(rows, scores, dict(zip(rows.labels, thresholds, strict=True)))
