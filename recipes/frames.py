"""Filling the sentence frames of `frames.toml`."""

import random
import re
import tomllib
from pathlib import Path

import pandas as pd

from comity.scoring.text.normalise import normalise
from corpus import key, reserved
from settings import LABELS

GRAMMAR = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")


def fill(frame: str, rng: random.Random) -> str:
    """Return one sentence from a frame."""
    while _CHOICE.search(frame):
        frame = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), frame)
    return _SLOT.sub(lambda slot: fill(f"({GRAMMAR['slots'][slot[1]]})", rng), frame)


def framed_rows(count: int, rng: random.Random) -> pd.DataFrame:
    """Return up to `count` labelled sentences, less any that a test set happens to hold."""
    kinds = GRAMMAR["kind"]
    rows = pd.DataFrame(
        dict.fromkeys(LABELS, 0.0)
        | kind.get("labels", {})
        | dict.fromkeys(kind.get("unknown", []))
        | {"text": re.sub(r"\ba (?=[aeio])", "an ", fill(rng.choice(kind["frames"]), rng))}
        for kind in rng.choices(kinds, [kind["share"] for kind in kinds], k=count)
    )
    rows["text"] = normalise(rows.text.tolist())
    rows = rows[~key(rows.text).isin(reserved())].drop_duplicates("text")
    return rows.assign(source="frames").astype(dict.fromkeys(LABELS, "float32"))
