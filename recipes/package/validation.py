"""The validation rows of every community, and scoring them cheaply under many settings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from comity.metrics.curves import curves
from comity.scoring.arrays import Floats
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Scorer
from comity.scoring.storage.manifest import Manifest
from comity.training.calibrate import logits_of
from recipes.corpus import corpus
from recipes.settings import LABELS, Recipe
from recipes.written import written_validation


class Remembering(Scorer):
    """Scores each window once, however many settings are tried."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._seen: dict[str, Floats] = {}

    @property
    def children(self) -> Sequence[Scorer]:
        return (self._scorer,)

    def logits(self, windows: Sequence[str]) -> Floats:
        new = [window for window in windows if window not in self._seen]
        self._seen.update(zip(new, self._scorer.logits(new), strict=True))
        rows = [self._seen[window] for window in windows]
        return np.array(rows, np.float32).reshape(-1, self.label_count)


class Validation:
    """Held-out rows that have a label, prepared once by a model's text steps.

    A row's `group` is jigsaw, hate, harmless, written or communities.
    """

    def __init__(self, recipe: Recipe, manifest: Manifest) -> None:
        settings, written = recipe.settings["corpus"], written_validation()
        written = written.assign(source="written", toxic=(written.label != "none").astype(float))
        rows = pd.concat([corpus(recipe).query("split == 'validation'"), written])
        self.rows = rows[rows[LABELS].notna().any(axis=1)].reset_index(drop=True)
        groups = {"jigsaw": "jigsaw", "written": "written"}
        groups |= dict.fromkeys(settings["hate_sources"], "hate")
        groups |= dict.fromkeys(settings["harmless_sources"], "harmless")
        self.rows["group"] = self.rows.source.map(groups).fillna("communities")
        self.prepared = Pipeline(manifest).prepare(self.rows.text.tolist())

    def logits(self, manifest: Manifest) -> pd.DataFrame:
        model = Pipeline(replace(manifest, text_steps=()))
        return pd.DataFrame(logits_of(model, self.prepared).clip(-30), columns=LABELS)

    def scores(self, manifest: Manifest) -> pd.DataFrame:
        logits = self.logits(manifest).to_numpy()
        return pd.DataFrame(Pipeline(manifest).calibrate(logits), columns=LABELS)

    def aucs(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Return each label's AUC by group: the mean over the sources that can tell it."""
        by_source = {}
        for key, rows in self.rows.groupby(["group", "source"]):
            truth = (rows[LABELS] >= 0.5).where(rows[LABELS].notna()).to_numpy(np.float32)
            found = curves(truth, scores.loc[rows.index].to_numpy(), np.ones(len(rows)))
            enough = np.minimum((truth == 1).sum(axis=0), (truth == 0).sum(axis=0)) >= 10
            by_source[key] = np.where(enough, [curve.auc for curve in found], np.nan)
        return pd.DataFrame(by_source, LABELS).T.groupby(level=0).mean()
