"""The rows that the multilingual network learns from."""

import zlib

import numpy as np
import pandas as pd

from comity import Classifier
from comity.scoring.text.any_script import tidy
from recipes.corpus import corpus, with_mild_rows_harmless
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe


def foreign_rows(recipe: Recipe) -> pd.DataFrame:
    """Return source, language, split, tidied text and labels. A translated pair is labelled by
    the last release's model, through its `english`."""

    def make() -> pd.DataFrame:
        settings = recipe.settings["multilingual"]
        rows = pd.read_parquet(recipe.data / "languages_train.parquet")
        rows = rows[rows.source != "ldnoobw"].astype(dict.fromkeys(LABELS, "float32"))
        pairs = rows.english.notna() & rows.toxic.isna()
        rows.loc[pairs, LABELS] = Classifier(recipe.previous).predict_proba(rows.english[pairs])
        for source, share in settings["hate_among_toxic"].items():
            rows.loc[(rows.source == source) & (rows.toxic >= 0.5), "identity_hate"] = share
        # A pair goes by its English, so that no translation of a held-out line is trained on.
        chance = rows.english.fillna(rows.text).map(lambda text: zlib.crc32(text.encode()) / 2**32)
        held_out = (chance < settings["held_out"]) | rows.source.isin(settings["left_out"])
        split = np.where(held_out, "validation", "train")
        return rows.assign(text=rows.text.map(tidy), split=split, pair=pairs).query("text != ''")

    return recipe.table("multilingual_rows", make)


def english_rows(recipe: Recipe) -> pd.DataFrame:
    """Return the English corpus, with an excerpt for each text."""
    rows = with_mild_rows_harmless(recipe, corpus(recipe))
    return rows.assign(text=rows.excerpt, language="en", pair=False)


def training_rows(recipe: Recipe) -> pd.DataFrame:
    """Return the given rows to learn from, shuffled and weighted; some come more than once."""

    def make() -> pd.DataFrame:
        settings = recipe.settings["multilingual"]
        rows = pd.concat([foreign_rows(recipe), english_rows(recipe)], ignore_index=True)
        parts = [
            _drawn(recipe, some, settings["rows"][source]).assign(
                weight=lambda drawn, source=source: drawn.weight * settings["trust"].get(source, 1)
            )
            for source, some in rows.query("split == 'train'").groupby("source")
            if source in settings["rows"]
        ]
        rows = pd.concat(parts).sample(frac=1, random_state=recipe.seed)
        rows["text"] = rows.text.where(rows.language != "en", rows.text.map(tidy))
        return rows[["source", "language", "text", "weight", *LABELS]]

    return recipe.table("multilingual_training", make)


def _drawn(recipe: Recipe, rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """Draw one source's rows. Each source of comments gets the same share of abuse, or the
    network would take a whole language to be kinder than another."""
    abusive = rows[LABELS].max(axis=1) >= 0.5
    wanted = recipe.settings["multilingual"]["abusive_share"]

    def balance(kinds: pd.Series) -> pd.Series:
        share = kinds.mean()
        if rows.pair.any() or share in (0, 1):
            return pd.Series(1.0, kinds.index)
        return kinds * wanted / share + ~kinds * (1 - wanted) / (1 - share)

    odds = (90 / rows.text.str.len()).clip(upper=1) ** 1.5 * balance(abusive)
    if rows.pair.any():
        odds = 0.1 + rows.toxic**0.5
    elif rows.suspicion.notna().any():  # Harmless rows that look abusive teach the most.
        look = (rows.suspicion**0.5).clip(lower=0.1)
        odds *= (look / look[~abusive].mean()).mask(abusive, 1)
        odds *= 1 + (rows.source == "jigsaw") * 4 * rows.threat.fillna(0)
    times = -(-count // len(rows))
    drawn = pd.concat(
        [draw(rows, odds, count // times, recipe.seed + time) for time in range(times)],
        ignore_index=True,
    )
    return drawn.assign(weight=balance(drawn[LABELS].max(axis=1) >= 0.5).clip(upper=2.5))
