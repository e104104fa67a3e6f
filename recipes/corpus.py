"""Step 1: join the sources into one table that holds no test text."""

import html
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from comity.scoring.text.windows import Windows
from recipes.settings import LABELS, Recipe

# Some sources lost their links and handles, so those that remain would give the source away.
_PLACEHOLDER = re.compile(
    r"^RT |@\w+:?|\[(URL|USER|NAME|RELIGION)\]|\bURL\b|https?://\S+|www\.[\w-]+\.\S+"
)
_PROBABLY_HARMLESS = 0.1


def corpus(recipe: Recipe) -> pd.DataFrame:
    """Return the columns source, split, text, excerpt, spans, suspicion, rudeness and the labels.

    A label is NaN where the source does not give it. `spans` are the words that raters blamed.
    """
    return recipe.table("corpus", lambda: _with_excerpts(recipe, _joined(recipe)))


def with_mild_rows_harmless(recipe: Recipe, rows: pd.DataFrame) -> pd.DataFrame:
    """Guess `toxic` for the hate sources' rows that are neither hateful nor rude.

    With no harmless rows from those sources, their style would look toxic.
    """
    mild = rows.source.isin(recipe.settings["corpus"]["hate_sources"]) & (rows.rudeness < 0.15)
    return rows.assign(toxic=rows.toxic.mask(mild & rows.toxic.isna(), _PROBABLY_HARMLESS))


def copy_key(texts: pd.Series) -> pd.Series:
    """Return what two copies of a text share, however each was cleaned or cut short."""
    return texts.map(_tidied).str.lower().str.replace(r"[^a-z0-9]", "", regex=True).str[:200]


def reserved_keys(recipe: Recipe) -> set[str]:
    """Return the keys of every text that is reported on, and so must not be trained on."""
    patterns = recipe.settings["corpus"]["reserved"]
    paths = [path for pattern in patterns for path in recipe.data.glob(pattern)]
    return set(
        copy_key(pd.Series([text for path in paths for text in _test_texts(path)], dtype=str))
    )


def _test_texts(path: Path) -> Iterator[str]:
    rows = pd.read_json(path, lines=True) if path.suffix == ".jsonl" else pd.read_parquet(path)
    rows = rows.rename(columns={"comment_text": "text"})
    yield from rows.text[rows.split == "test"] if "split" in rows else rows.text


def _tidied(text: str) -> str:
    return " ".join(_PLACEHOLDER.sub(" ", html.unescape(text)).split())


def _joined(recipe: Recipe) -> pd.DataFrame:
    jigsaw, extra, more, marked = (
        pd.read_parquet(recipe.data / f"{name}.parquet")
        for name in ("jigsaw_train", "extra", "more_english", "toxic_spans")
    )
    jigsaw = jigsaw.rename(columns={"comment_text": "text"}).assign(source="jigsaw")
    chance = extra.text.map(lambda text: zlib.crc32(text.encode()) / 2**32)
    extra["split"] = np.where(chance < recipe.settings["corpus"]["held_out"], "validation", "train")
    spans = marked.query("split != 'test'").drop_duplicates("text").set_index("text").spans
    extra["spans"] = extra.text.map(spans).where(extra.source == "toxic_spans")
    as_floats = dict.fromkeys(LABELS, "float32")
    parts = [part.astype(as_floats) for part in (jigsaw, extra, more.query("split != 'test'"))]
    rows = pd.concat(parts, ignore_index=True).drop(columns="id")
    # Civil Comments' raters gave these two far more rarely than Wikipedia's, for the same words.
    rows.loc[rows.source.str.startswith("civil_"), ["severe_toxic", "obscene"]] = np.nan
    # Spans index the text as it was given, so a text that has them stays as it is.
    rows["text"] = rows.text.where(rows.spans.notna(), rows.text.map(_tidied))
    keys = copy_key(rows.text)
    also_held_out = (rows.split == "train") & keys.isin(set(keys[rows.split == "validation"]))
    kept = (keys != "") & ~keys.isin(reserved_keys(recipe)) & ~also_held_out
    return rows[kept].reset_index(drop=True)


def _with_excerpts(recipe: Recipe, rows: pd.DataFrame) -> pd.DataFrame:
    """Add each text's most suspect excerpt, and a word count model's rough scores for it.

    `suspicion` is its chance of any label, and `rudeness` of swearing or an insult.
    """
    size = recipe.settings["corpus"]["excerpt"]
    parts = rows.text.map(Windows(size).split).explode().to_frame("excerpt")
    known = rows.query("source == 'jigsaw' and split == 'train'")
    vectoriser = TfidfVectorizer(min_df=3, sublinear_tf=True, dtype=np.float32)
    known_terms, terms = vectoriser.fit_transform(known.text), vectoriser.transform(parts.excerpt)
    for name, labels in (("suspicion", LABELS), ("rudeness", ["obscene", "insult"])):
        regression = LogisticRegression(alpha=1 / 3, solver="newton-cg")
        regression.fit(known_terms, known[labels].max(axis=1))
        parts[name] = regression.predict_proba(terms)[:, 1]
    parts = parts.sort_values("suspicion", kind="stable")
    return rows.join(parts[~parts.index.duplicated(keep="last")])
