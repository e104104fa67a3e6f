"""What the multilingual student learns from: real, written and altered text, with target logits.

Seven languages have no real abuse to show the student. So the teacher also rates each language's
words one by one, and then sentences into which they are put, the rudest most often.
"""

import random
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np
import pandas as pd
import wordfreq
from scipy.special import expit

from comity.scoring.arrays import Floats
from comity.scoring.text.any_script import tidy
from recipes.multilingual.rows import english_rows, foreign_rows
from recipes.multilingual.teacher import trained_teacher
from recipes.multilingual.written import without_reserved, written_rows
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe

_UNSPACED = ("ja", "zh")
_COLUMNS = ["group", "language", "split", "text", "english", *LABELS]


def lessons(recipe: Recipe) -> pd.DataFrame:
    """Return each row's group, language, split and text, and a target logit a label."""
    return recipe.table("multilingual_lessons", lambda: _lessons(recipe))


def texts(recipe: Recipe) -> pd.DataFrame:
    """Return the rows for the teacher to read, with their given labels."""

    def make() -> pd.DataFrame:
        counts, foreign = recipe.settings["multilingual"]["lessons"], foreign_rows(recipe)
        english = english_rows(recipe).query("split == 'train'")
        odds = (90 / english.text.str.len()).clip(upper=1) * english.suspicion.clip(
            0.02, 0.3
        ) ** 0.3
        english = draw(english, odds, counts["english"], recipe.seed)
        groups = {
            "rated": foreign.query("not pair and split == 'train'"),
            "pairs": foreign.query("pair").assign(english=lambda pairs: pairs.english.map(tidy)),
            "english": english.assign(text=english.text.map(tidy)),
            "written": written_rows(recipe, counts["written"], recipe.seed),
            "words": _words(recipe, foreign.query("split == 'train'")),
        }
        rows = pd.concat(groups, names=["group"]).reset_index(0).reindex(columns=_COLUMNS)
        rows["english"] = rows.english.where(rows.group == "pairs")
        return rows.fillna({"split": "train"}).reset_index(drop=True)

    return recipe.table("multilingual_texts", make)


def _words(recipe: Recipe, real: pd.DataFrame) -> pd.DataFrame:
    """Return each language's common words, those of its real comments, and its listed rude ones."""
    settings, parts = recipe.settings["multilingual"], []
    listed = pd.read_parquet(recipe.data / "languages_train.parquet").query("source == 'ldnoobw'")
    for language in settings["languages"]:
        count = settings["lessons"]["words"]
        words = listed.text[listed.language == language].tolist()
        if language in wordfreq.available_languages():
            words += wordfreq.top_n_list(language, count)
        if language not in _UNSPACED:
            seen = real.text[real.language == language].str.split().explode().value_counts()
            words += [word for word in seen.index[seen > 1][: count // 4] if word.isalpha()]
        parts.append(pd.DataFrame({"language": language, "text": [*{*map(tidy, words)} - {""}]}))
    return without_reserved(recipe, pd.concat(parts).sort_values(["language", "text"]))


def _lessons(recipe: Recipe) -> pd.DataFrame:
    settings, teacher = recipe.settings["multilingual"]["lessons"], trained_teacher(recipe)
    rows = texts(recipe)
    given, pairs = rows[LABELS].astype(np.float32), rows.group == "pairs"
    logits = pd.DataFrame(teacher(rows.text.tolist()), columns=LABELS)
    # A held-out pair goes by its English alone, which draws one line in every language.
    share = np.where(rows.split[pairs] == "train", 0.5, 1).astype(np.float32)[:, None]
    logits[pairs] += share * (teacher(rows.english[pairs].tolist()) - logits[pairs])
    pull = rows.group.map(settings["given"]).fillna(0)
    rows[LABELS] = logits + (given - expit(logits)).fillna(0).mul(pull, axis=0)
    rows = pd.concat([rows, _swaps(recipe, rows.query("split == 'train'"), teacher)])
    return rows.drop(columns="english").astype(dict.fromkeys(LABELS, np.float32))


def _swaps(
    recipe: Recipe, rows: pd.DataFrame, teacher: Callable[[Sequence[str]], Floats]
) -> pd.DataFrame:
    settings, rng, parts = recipe.settings["multilingual"], random.Random(recipe.seed), []
    shares = settings["written_shares"]
    for language, share in shares.items():
        own = rows[rows.language == language]
        words = own[own.group == "words"]
        frames = own[(own.group != "words") & own.text.str.len().between(6, 120)]
        count = round(settings["lessons"]["swaps"] * share / sum(shares.values()))
        # Real sentences are the fewer and the more varied, so each kind gets the same share.
        odds = 1 / frames.groupby(frames.group == "written").text.transform("size")
        chosen = frames.text.sample(count, weights=odds, replace=True, random_state=recipe.seed)
        known, totals = words.text.tolist(), [*accumulate(0.03 + expit(words.toxic))]
        swapped = [
            _with_words(text, rng.choices(known, cum_weights=totals, k=rng.randint(1, 2)), rng)
            if language not in _UNSPACED
            else "".join(
                _with_words(" ".join(text), rng.choices(known, cum_weights=totals), rng).split()
            )
            for text in chosen
        ]
        parts.append(pd.DataFrame({"language": language, "text": swapped}))
    made = without_reserved(recipe, pd.concat(parts, ignore_index=True))
    made[LABELS] = teacher(made.text.tolist())
    return made.assign(group="swaps", split="train")


def _with_words(text: str, new: list[str], rng: random.Random) -> str:
    """Put each new word between two of the text's, or in the place of one."""
    words = text.split()
    for word in new:
        at = rng.randint(0, len(words))
        words[at : at + rng.randrange(2)] = [word]
    return " ".join(words)
