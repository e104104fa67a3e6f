"""The two finished English models."""

from dataclasses import replace

import pandas as pd

from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Scorer
from comity.scoring.storage.manifest import Calibration, Manifest
from comity.scoring.text.windows import Windows
from recipes.package import thresholds
from recipes.package.scorers import DefaultParts, by_sentence, fit_cascade
from recipes.package.validation import Remembering, Validation
from recipes.perspective_scale import perspective_maps
from recipes.pool import text_steps
from recipes.presets import fit_presets
from recipes.settings import LABELS, Recipe
from recipes.students import networks


def fast(recipe: Recipe) -> tuple[Manifest, pd.Series]:
    """Return the model, and its figures on the validation rows."""
    network = networks.trigram(recipe)
    manifest = _unfitted(recipe, "fast", "uncorrected", by_sentence(recipe, "fast", network))
    return _fitted(recipe, manifest, manifest.scorer, Validation(recipe, manifest))


def default(recipe: Recipe) -> tuple[Manifest, pd.Series]:
    """Return the model, and its figures on the validation rows."""
    trigram = networks.trigram(recipe, recipe.settings["package"]["default"]["trigram_features"])
    parts = DefaultParts(networks.gru(recipe), trigram, networks.transformer(recipe))
    remembering = DefaultParts(*map(Remembering, vars(parts).values()))
    manifest = _unfitted(recipe, "default", "corrected", parts.gru)
    held = Validation(recipe, manifest)
    tree = fit_cascade(recipe, remembering, manifest, held)
    blame_weights = recipe.settings["package"]["default"]["blame_weights"]
    manifest = replace(manifest, scorer=tree(parts), blame_weights=blame_weights)
    return _fitted(recipe, manifest, tree(remembering), held)


def _unfitted(recipe: Recipe, name: str, reading: str, scorer: Scorer) -> Manifest:
    return Manifest(
        labels=LABELS,
        languages=["en"],
        text_steps=text_steps(recipe)[reading],
        windows=Windows(recipe.settings["package"][name]["window"]),
        scorer=scorer,
        calibration=Calibration([1.0] * len(LABELS), [0.0] * len(LABELS)),
        at_most={"severe_toxic": "toxic"},
        at_least={"toxic": ["threat", "insult", "identity_hate"]},
        thresholds=[0.5] * len(LABELS),
    )


def _fitted(
    recipe: Recipe, manifest: Manifest, quick: Scorer, held: Validation
) -> tuple[Manifest, pd.Series]:
    """Fit all that rests on the scores. `quick` gives the same logits as the manifest's scorer."""
    calibration = thresholds.calibration(recipe, replace(manifest, scorer=quick), held)
    manifest = replace(manifest, calibration=calibration)
    scores = held.scores(replace(manifest, scorer=quick))
    flags = thresholds.flag_thresholds(recipe, scores, held)
    real = held.rows[held.rows.group != "written"]
    manifest = replace(
        manifest,
        thresholds=flags,
        policies=fit_presets(real, scores.loc[real.index].to_numpy(), flags),
        perspective=perspective_maps(Pipeline(replace(manifest, scorer=quick)), recipe.data),
        blame_threshold=thresholds.blame_threshold(manifest, held),
    )
    return manifest, _figures(scores, flags, held)


def _figures(scores: pd.DataFrame, flags: list[float], held: Validation) -> pd.Series:
    aucs, rows = held.aucs(scores), held.rows.assign(flagged=(scores >= flags).any(axis=1))
    written = rows[rows.group == "written"]
    figures = {
        "Jigsaw, mean AUC": aucs.loc["jigsaw"].mean(),
        "Other communities, mean AUC of `toxic`": aucs.toxic["communities"],
        "Hate speech sets, mean AUC of `identity_hate`": aucs.identity_hate["hate"],
        "Posts that are harmless by origin, flagged": rows.query(
            "group == 'harmless'"
        ).flagged.mean(),
        "Model-written abuse, flagged": written.flagged[written.toxic == 1].mean(),
        "Model-written harmless look-alikes, flagged": written.flagged[written.toxic == 0].mean(),
    }
    return pd.Series(figures)
