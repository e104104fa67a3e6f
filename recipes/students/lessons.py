"""What the students train on: the labelled pool and its variants, as the text steps give them."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from comity.examples import Examples
from comity.scoring.text.steps import TextStep, apply_steps_with_origin
from recipes.corpus import copy_key, reserved_keys
from recipes.fitting import as_examples
from recipes.pool import pool, read, readings, text_steps
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe
from recipes.students import variants
from recipes.teachers.targets import targets
from recipes.vocabulary.counts import word_counts
from recipes.written import freehand_rows

_HARMLESS, _FOREIGN = -4.5, -6.5  # Logits.
_LEAST_CHANCES = [0.005, *[0.0005] * 5]  # Of each label on a harmless row; on abuse, ten times.


def lessons(recipe: Recipe) -> pd.DataFrame:
    """Return each row's `group`, its target logits, and its two readings, each with its spans."""
    taught = recipe.table("lessons", lambda: _lessons(recipe))
    freehand = recipe.table("freehand_lessons", lambda: _freehand(recipe))
    return pd.concat([taught, freehand], ignore_index=True)


def epochs(
    recipe: Recipe, reading: str, settings: dict[str, Any], done: int = 0
) -> Callable[[int], Examples]:
    """Return what gives a student each epoch: a new draw of `settings["rows"]` from each group.

    The targets are softened by the temperature, so that a student also learns how the teachers
    rank the rows that are plainly harmless. The draws differ from those of the `done` epochs.
    """
    rows = lessons(recipe).rename(columns={reading: "text", f"{reading}_spans": "spans"})
    rows = rows[rows.text != ""]
    brevity = (settings["favoured_length"] / rows.text.str.len()).clip(upper=1)
    odds = brevity * expit(rows[LABELS].max(axis=1)).clip(0.001, 0.3) ** 0.35
    written_harmless = (rows.group == "written") & (rows.toxic < _HARMLESS / 2)
    rows[LABELS] = expit(rows[LABELS].clip(-12, 8) / recipe.settings["lessons"]["temperature"])
    groups = dict(list(rows.groupby("group"))) | {"written_harmless": rows[written_harmless]}

    def epoch(number: int) -> Examples:
        parts = [
            draw(groups[name], odds[groups[name].index], count, recipe.seed + done + number)
            for name, count in settings["rows"].items()
        ]
        return as_examples(pd.concat(parts), LABELS)

    return epoch


def _lessons(recipe: Recipe) -> pd.DataFrame:
    rows = pool(recipe).drop(columns=LABELS).join([targets(recipe), readings(recipe)])
    rows = rows[rows.split == "train"]
    own_group = rows.source.isin(["jigsaw", "dynahate", "written", "lone_words", "toxic_spans"])
    harmless = rows.source.isin(recipe.settings["corpus"]["harmless_sources"])
    rows["group"] = rows.source.where(own_group, "others").mask(harmless, "harmless")
    marked = rows[rows.spans.notna()]
    for reading, steps in text_steps(recipe).items():
        moved = list(
            map(_moved_spans, [steps] * len(marked), marked.text, marked.spans, strict=True)
        )
        rows[f"{reading}_spans"] = pd.Series(moved, marked.index, dtype=object)
    added = _variants(recipe, rows)
    added = added[~copy_key(added.text).isin(reserved_keys(recipe))]
    rows = pd.concat([rows, added.join(read(recipe, added.text))], ignore_index=True)
    return rows.filter(regex="^group$|corrected").join(rows[LABELS].astype(np.float32))


def _freehand(recipe: Recipe) -> pd.DataFrame:
    """Return the freehand comments. No teacher understands them, so their labels stand alone."""
    rows = freehand_rows(recipe)
    least = np.outer(np.where(rows.toxic < 0.5, 1, 10), _LEAST_CHANCES)
    logits = logit(rows[LABELS].clip(lower=least)).astype(np.float32)
    return read(recipe, rows.text).join(logits).assign(group="freehand")


def _moved_spans(steps: Sequence[TextStep], text: str, spans: Any) -> list[list[int]]:
    """Return where the spans of a text lie once the steps have changed it."""
    marked = np.zeros(len(text) + 1, bool)
    for start, end in spans:
        marked[start:end] = True
    now = marked[apply_steps_with_origin(steps, text)[1]]
    edges: list[list[int]] = np.flatnonzero(np.diff(np.pad(now, 1))).reshape(-1, 2).tolist()
    return edges


def _variants(recipe: Recipe, rows: pd.DataFrame) -> pd.DataFrame:
    settings, rng = recipe.settings["lessons"], random.Random(recipe.seed)
    worst, lengths = rows[LABELS].max(axis=1), rows.text.str.len()
    short = lengths.between(3, 160)
    polite = rows[(worst < _HARMLESS) & lengths.between(15, 160) & (rows.group != "lone_words")]
    words = word_counts(recipe)

    def varied(
        group: str, some: pd.DataFrame, odds: pd.Series, vary: Callable[[pd.Series], list[str]]
    ) -> pd.DataFrame:
        state = rng.getrandbits(31)
        drawn = some.sample(settings[group], weights=odds, replace=True, random_state=state)
        return drawn[LABELS].assign(text=vary(drawn.text), group=group)

    # Swearing is what people disguise, and threats are the likeliest to be buried on purpose.
    rude = 1 + 2 * expit(rows.obscene) + expit(worst)
    grave = 1 + 4 * expit(rows.threat) + expit(worst)
    people = polite[variants.names_a_person(polite.text)]
    lift = words.disguised - words.used
    foreign = variants.foreign_strings(settings["languages"], settings["foreign"], rng)
    parts = [
        varied("disguised", rows[short], rude, lambda texts: variants.disguised(texts, lift, rng)),
        varied(
            "buried", rows[short], grave, lambda texts: variants.buried(texts, [*polite.text], rng)
        ),
        varied("identities", people, rude, lambda texts: variants.with_identities(texts, rng)),
        varied("endings", rows[lengths.between(3, 80)], rude, variants.other_ending),
        pd.DataFrame({"text": foreign, "group": "foreign"} | dict.fromkeys(LABELS, _FOREIGN)),
    ]
    return pd.concat(parts, ignore_index=True)
