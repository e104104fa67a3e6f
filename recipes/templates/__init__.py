"""Model-labelled training sentences that teach intent rather than words.

The TOML files beside this one hold the templates; `slots.toml` explains their format.
"""

import random
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from recipes.settings import LABELS

FOLDER = Path(__file__).parent
FREEHAND = FOLDER.with_name("freehand")
# A template is drawn at most this many times its even share of its kind's rows.
MAX_DRAWS = 4

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_MARKED = re.compile(r"\[([^]]*)\]")
_A_BEFORE_VOWEL = re.compile(r"(?<![\w/'-])(?<!grade )a (?=\[?(?!eu|one|once|us[eu]|uni)[aeiou]\w)")
_RESPELLED = re.compile(r"\b(you're|your|you|i'm|i'll|don't|can't)(?![\w'])")


@dataclass(frozen=True)
class Kind:
    """Templates that share their labels, and their weight among all kinds."""

    name: str
    share: float
    labels: dict[str, float]
    templates: list[str]


def read_slots() -> dict[str, str]:
    """Return each slot's alternatives, joined by `|`."""
    slots: dict[str, str] = tomllib.loads((FOLDER / "slots.toml").read_text("utf-8"))["slots"]
    return slots


def read_kinds(folder: Path = FOLDER) -> list[Kind]:
    """Return the kinds of all files. A table of pairs gives two: the abuse and its twins."""
    kinds = []
    harmless = dict.fromkeys(LABELS, 0.0)
    for path in sorted(folder.rglob("*.toml")):
        for table in tomllib.loads(path.read_text("utf-8")).get("kind", []):
            name, share = table["name"], table["share"]
            unknown = dict.fromkeys(table.get("unknown", []), float("nan"))
            labels = harmless | table.get("labels", {}) | unknown
            if "pairs" in table:
                pairs = [line.split(" // ") for line in table["pairs"].splitlines()]
                abuse, twins = ([*map(_as_template, side)] for side in zip(*pairs, strict=True))
                kinds.append(Kind(name, share, labels, abuse))
                twin_labels = harmless | table.get("twin_labels", {})
                kinds.append(Kind(f"twins of {name}", share, twin_labels, twins))
            elif "lines" in table:
                lines = table["lines"].splitlines()
                kinds.append(Kind(name, share, labels, [*map(_as_template, lines)]))
            else:
                kinds.append(Kind(name, share, labels, table["templates"]))
    return kinds


def fill(template: str, slots: Mapping[str, str], rng: random.Random) -> str:
    """Return one sentence from a template, with its [marks] still in place."""
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), template)
    return _SLOT.sub(lambda slot: fill(f"({slots[slot[1]]})", slots, rng), template)


def sentences(count: int, seed: int, folder: Path = FOLDER) -> pd.DataFrame:
    """Return about `count` distinct sentences, shared out by each kind's `share`.

    The columns are `kind`, `text`, the six labels (NaN where unknown) and `spans`: the
    (start, end) pairs of the abusive words, or None where the template marks none.
    A kind whose templates run out of wordings gives fewer rows than its share.
    """
    rng = random.Random(seed)
    slots, kinds = read_slots(), read_kinds(folder)
    total = sum(kind.share for kind in kinds)
    rows: dict[str, dict[str, object]] = {}
    for kind in kinds:
        quota = round(count * kind.share / total)
        goal = len(rows) + quota
        for template in _in_turn(kind.templates, quota * MAX_DRAWS, rng):
            marked = _A_BEFORE_VOWEL.sub("an ", " ".join(fill(template, slots, rng).split()))
            text, spans = _without_marks(marked)
            rows.setdefault(text, {"kind": kind.name, "text": text, **kind.labels, "spans": spans})
            if len(rows) == goal:
                break
    table = pd.DataFrame(list(rows.values()), columns=["kind", "text", *LABELS, "spans"])
    return table.astype(dict.fromkeys(LABELS, "float32"))


def _as_template(sentence: str) -> str:
    """Let a whole sentence vary in spelling, opening and ending: "don't" becomes {dont}."""
    respelled = _RESPELLED.sub(lambda word: "{" + word[1].replace("'", "") + "}", sentence)
    return "{opening}" + respelled + ("{ending}" if sentence[-1] not in "?!." else "")


def _in_turn(templates: list[str], draws: int, rng: random.Random) -> Iterator[str]:
    """Go round the templates in a random order, so that each is drawn equally often."""
    order = rng.sample(templates, len(templates))
    return (order[draw % len(order)] for draw in range(draws))


def _without_marks(marked: str) -> tuple[str, list[tuple[int, int]] | None]:
    """Turn "you [fool]" into ("you fool", [(4, 8)])."""
    spans = [
        (mark.start() - 2 * earlier, mark.end() - 2 * earlier - 2)
        for earlier, mark in enumerate(_MARKED.finditer(marked))
    ]
    return _MARKED.sub(r"\1", marked), spans or None
