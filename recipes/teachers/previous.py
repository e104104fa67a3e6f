"""The last release's default model: the main teacher, and where the transformer starts from."""

from dataclasses import replace

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from scipy.special import logit

from comity import Classifier
from comity.scoring.arrays import Floats
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Cascade, Network
from comity.scoring.storage.folder import read_folder
from comity.training.calibrate import logits_of
from recipes.pool import pool
from recipes.settings import LABELS, Recipe

_TRANSPOSED, _INT8 = ".T", "_quantized"


def previous_logits(recipe: Recipe) -> Floats:
    """Return logits for the pool. Rows with labels of other communities, which count for more
    than this teacher's, are read only by its cheap screen."""
    rows, manifest = pool(recipe), read_folder(recipe.previous)
    jigsaw = (rows.source == "jigsaw").to_numpy()
    screen = Pipeline(replace(manifest, scorer=_cascade(recipe).cheap, blame_weights=()))
    scores = np.empty((len(rows), len(LABELS)), np.float32)
    scores[jigsaw] = Classifier(recipe.previous).predict_proba(rows.text[jigsaw])
    scores[~jigsaw] = screen.calibrate(logits_of(screen, rows.text[~jigsaw].tolist()))
    logits: Floats = logit(scores.clip(1e-6, 1 - 1e-6))
    return logits


def transformer_weights(recipe: Recipe) -> dict[str, torch.Tensor]:
    """Return its transformer's weights as PyTorch names them, turned back from int8."""
    network = _cascade(recipe).costly
    assert isinstance(network, Network)
    graph = onnx.load_from_string(network.onnx).graph
    stored = {
        each.name: numpy_helper.to_array(each).astype(np.float32) for each in graph.initializer
    }
    for name in [name.removesuffix(_INT8) for name in stored if name.endswith(_INT8)]:
        steps = stored.pop(name + _INT8) - stored.pop(f"{name}_zero_point")
        stored[name] = steps * stored.pop(f"{name}_scale")
    return {
        name.removesuffix(_TRANSPOSED): torch.tensor(
            array.T if name.endswith(_TRANSPOSED) else array
        )
        for name, array in stored.items()
    }


def _cascade(recipe: Recipe) -> Cascade:
    scorers = read_folder(recipe.previous).scorer.walk()
    return next(scorer for scorer in scorers if isinstance(scorer, Cascade))
