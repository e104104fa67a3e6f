"""Join the sources into one table of normalised text, free of every test text."""

import html
import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from comity.scoring.text.normalise import normalise, normalise_with_origin
from comity.scoring.text.windows import windows
from settings import DATA, LABELS, WINDOW, WORK

PLACEHOLDER = re.compile(r"^RT |@\w+:?|\[(URL|USER|NAME|RELIGION)\]|\bURL\b")
HELD_OUT = 0.06


def key(texts: "pd.Series[str]") -> "pd.Series[str]":
    """Return what two copies of a text share, however each was cleaned or cut short."""
    return texts.str.replace(r"[^a-z0-9]", "", regex=True).str[:200]


@cache
def reserved() -> set[str]:
    """Return the keys of every text that is reported on, and so must not be trained on."""
    spans = pd.read_parquet(DATA / "toxic_spans.parquet")
    cases = Path(DATA.parent / "cases.jsonl").read_text().splitlines()
    texts = [
        *pd.read_parquet(DATA / "jigsaw_test.parquet").comment_text,
        *pd.read_parquet(DATA / "perspective_scores.parquet").comment_text,
        *pd.read_parquet(DATA / "suites.parquet").text,
        *spans[spans.split == "test"].text,
        *(json.loads(line)["text"] for line in cases),
    ]
    return set(key(pd.Series(normalise(texts))))


def moved_spans(text: str, spans: list[list[int]]) -> list[list[int]]:
    """Return spans of a text as spans of its normalised form."""
    _, origin = normalise_with_origin(text)
    return [np.searchsorted(origin, span).tolist() for span in spans]


def other_sources() -> pd.DataFrame:
    rows = pd.read_parquet(DATA / "extra.parquet").astype(dict.fromkeys(LABELS, "float32"))
    marked = pd.read_parquet(DATA / "toxic_spans.parquet").query("split != 'test'")
    marked = marked.drop_duplicates("text").set_index("text")
    is_marked = (rows.source == "toxic_spans") & rows.text.isin(marked.index)
    rows["spans"] = rows.text[is_marked].map(lambda text: moved_spans(text, marked.spans[text]))
    tidied = rows.text.map(lambda text: PLACEHOLDER.sub(" ", html.unescape(text)))
    rows["text"] = rows.text.where(is_marked, tidied)
    held = np.random.default_rng(0).random(len(rows)) < HELD_OUT
    return rows.assign(split=np.where(held, "validation", "train"))


def add_worst_windows(rows: pd.DataFrame) -> pd.DataFrame:
    """Add each text's most suspect window, and a linear model's suspicion of it."""
    known = rows.query("source == 'jigsaw' and split == 'train'")
    vectoriser = TfidfVectorizer(min_df=3, sublinear_tf=True)
    linear = LogisticRegression(C=3, solver="liblinear")
    linear.fit(vectoriser.fit_transform(known.text), known[LABELS].max(axis=1))
    parts = rows.text.map(lambda text: windows(text, WINDOW)).explode().rename("window").to_frame()
    parts["suspicion"] = linear.predict_proba(vectoriser.transform(parts.window))[:, 1]
    parts = parts.sort_values("suspicion", kind="stable")
    words = pd.Series(linear.coef_[0], vectoriser.get_feature_names_out())
    words[words > 0.5].to_json(WORK / "suspect_words.json")
    return rows.join(parts[~parts.index.duplicated(keep="last")])


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    jigsaw = pd.read_parquet(DATA / "jigsaw_train.parquet").rename(columns={"comment_text": "text"})
    rows = pd.concat([jigsaw.assign(source="jigsaw"), other_sources()], ignore_index=True)
    rows = rows.astype(dict.fromkeys(LABELS, "float32")).drop(columns="id")
    rows["text"] = normalise(rows.text.tolist())
    keys = key(rows.text)
    seen = keys.isin(set(keys[rows.split == "validation"])) & (rows.split == "train")
    rows = add_worst_windows(rows[(keys != "") & ~keys.isin(reserved()) & ~seen])
    rows.to_parquet(WORK / "corpus.parquet", index=False)
    print(rows.groupby(["source", "split"]).size())


if __name__ == "__main__":
    main()
