"""The teacher of the other languages: a large encoder, which carries most over between them."""

from collections.abc import Callable, Sequence

import pandas as pd
import torch
from torch import nn

from comity.scoring.arrays import Floats
from comity.scoring.text.any_script import tidy
from comity.training.loop import predict
from recipes.fitting import as_examples, train
from recipes.multilingual import vocabulary
from recipes.multilingual.network import untrained
from recipes.multilingual.rows import english_rows, foreign_rows
from recipes.multilingual.written import written_rows
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe


def trained_teacher(recipe: Recipe) -> Callable[[Sequence[str]], Floats]:
    """Return what gives the teacher's logits for tidied texts."""
    settings = recipe.settings["multilingual"]["teacher"]
    network, tokenizer = untrained(recipe, settings), vocabulary.tokenizer(recipe)
    # It reads the same pieces as the student, so that it cannot teach by what the student lacks.
    with torch.no_grad():
        kept = network.encoder.get_input_embeddings().weight[vocabulary.original_ids(recipe)]
    network.encoder.set_input_embeddings(nn.Embedding(*kept.shape, _weight=kept, _freeze=True))
    rows = teacher_rows(recipe)
    train(
        recipe,
        "multilingual_teacher",
        network,
        tokenizer,
        lambda number: as_examples(rows[rows.epoch == number], LABELS),
        settings["schedule"],
    )
    return lambda texts: predict(network, tokenizer, texts)


def teacher_rows(recipe: Recipe) -> pd.DataFrame:
    """Return the labelled rows of each `epoch`, with their weights."""
    settings = recipe.settings["multilingual"]["teacher"]

    def make() -> pd.DataFrame:
        rows = pd.concat([foreign_rows(recipe), english_rows(recipe)], ignore_index=True)
        sources, parts = dict(list(rows.query("split == 'train'").groupby("source"))), []
        for epoch in range(settings["schedule"]["epochs"]):
            seed = recipe.seed + epoch
            parts.append(written_rows(recipe, settings["written"], seed).assign(epoch=epoch))
            for source, count in settings["rows"].items():
                drawn = _drawn(sources[source], count, settings["abusive_share"], seed)
                weight = drawn.weight * settings["trust"].get(source, 1)
                parts.append(drawn.assign(weight=weight, epoch=epoch, text=drawn.text.map(tidy)))
        return pd.concat(parts)[["epoch", "text", "weight", *LABELS]].sort_values("text")

    return recipe.table("multilingual_teacher_rows", make)


def _drawn(rows: pd.DataFrame, count: int, wanted: float, seed: int) -> pd.DataFrame:
    """Draw one source's rows. Each source gets the `wanted` share of abuse, or the teacher would
    take a whole language to be kinder than another."""

    def balance(some: pd.DataFrame) -> pd.Series:
        abusive = some[LABELS].max(axis=1) >= 0.5
        if (share := abusive.mean()) in (0, 1):
            return pd.Series(1.0, some.index)
        return abusive * wanted / share + ~abusive * (1 - wanted) / (1 - share)

    odds = (150 / rows.text.str.len()).clip(upper=1) * balance(rows)
    if rows.suspicion.notna().any():  # Harmless rows that look abusive teach the most.
        harmless, look = rows[LABELS].max(axis=1) < 0.5, (rows.suspicion**0.5).clip(lower=0.1)
        odds *= (look / look[harmless].mean()).where(harmless, 1)
        odds *= 1 + (rows.source == "jigsaw") * 4 * rows.threat.fillna(0)
    drawn = draw(rows, odds, count, seed)
    return drawn.assign(weight=balance(drawn).clip(upper=2.5))
