"""Model-written and model-labelled sentences in each language; `kinds.toml` gives the format."""

import random
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from comity.scoring.text.any_script import tidy
from recipes.multilingual.rows import foreign_rows
from recipes.settings import LABELS, Recipe
from recipes.templates import fill
from recipes.written import written_rows as english_written_rows

FOLDER = Path(__file__).parent
_OWN_TEMPLATE = 0.75  # The share of rows from a language's own templates.
_ENGLISH = 0.12  # The share added from the English templates, which have many more kinds.
_WITH_NEIGHBOUR = 0.4
_WITHOUT_ACCENTS = 0.15
_ENDINGS = ["", "", "", "", ".", ".", "!", "!!", "..", " 😂", " 😡", " :)", " 🙏"]


def written_rows(recipe: Recipe, count: int, seed: int) -> pd.DataFrame:
    """Return about `count` rows of text and labels, shared out among the languages."""
    shares = recipe.settings["multilingual"]["written_shares"]
    harmless = foreign_rows(recipe).query("split == 'train' and toxic < 0.05")
    harmless = harmless[harmless.text.str.len() < 70]
    rng = random.Random(seed)
    rows: list[dict[str, Any]] = []
    for language, share in shares.items():
        real = harmless.text[harmless.language == language].tolist()
        rows += _rows(language, real, round(count * share / sum(shares.values())), rng)
    english = english_written_rows(recipe)
    english = english.sample(frac=1, random_state=seed).head(round(count * _ENGLISH))
    table = pd.concat([pd.DataFrame(rows), english.assign(text=english.text.map(tidy))])
    # A short sentence may happen to be a test set's too.
    keys = _letters(table.text)
    return table.loc[~keys.isin(_reserved(recipe)) & ~table.text.duplicated(), ["text", *LABELS]]


def _reserved(recipe: Recipe) -> set[str]:
    tested = pd.read_parquet(recipe.data / "languages_test.parquet", columns=["text"]).text
    return set(_letters(tested[tested.str.len() < 200]))


def _letters(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: re.sub(r"\W", "", unicodedata.normalize("NFKD", text.lower())))


def read(name: str) -> dict[str, Any]:
    """Return the content of a language's file, or of `kinds`."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def _rows(
    language: str, real: list[str], count: int, rng: random.Random
) -> Iterator[dict[str, Any]]:
    kinds, written = read("kinds"), read(language)
    own = {kind: lines.splitlines() for kind, lines in written["templates"].items()}

    def sentence(kind: str) -> str:
        shared = kinds[kind]["templates"]
        template = rng.choice(shared if shared and rng.random() > _OWN_TEMPLATE else own[kind])
        plain = re.sub(r"[(){}|]", " ", rng.choice(real or [""])).rstrip(" .。")
        return fill(template, written["slots"] | {"any": plain}, rng)

    for kind in rng.choices(list(kinds), [each["share"] for each in kinds.values()], k=count):
        parts = [sentence(kind)]
        # Real comments say more than one thing, so abuse must be found beside harmless words.
        if rng.random() < _WITH_NEIGHBOUR:
            neighbour = rng.choice(real) if real and rng.random() < 0.5 else sentence("harmless")
            parts.insert(rng.randrange(2), neighbour)
        text = rng.choice([" ", ", ", ". "]).join(parts) + rng.choice(_ENDINGS)
        if rng.random() < _WITHOUT_ACCENTS:
            text = re.sub("(?<=[a-z])[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
        labels = dict.fromkeys(LABELS, 0.0) | kinds[kind]["labels"]
        yield {"text": tidy(text), **labels}
