"""Made-up comments for the tests."""

import csv
import os
import random
from pathlib import Path

import pytest

RUDE = "You are a complete idiot and a moron."
KIND = "Thanks for fixing the table, it reads well now."
DATA = Path(os.environ.get("COMITY_DATA", Path(__file__).parents[2] / "shared" / "data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="COMITY_DATA names no folder")

_PLAIN = "the page needs a source and we can discuss this section on friday thanks for your edit"


def labelled_rows(count, seed):
    rng, rows = random.Random(seed), []
    for number in range(count):
        words = rng.choices(_PLAIN.split(), k=rng.randint(3, 12))
        rude, spam = rng.random() < 0.3, rng.random() < 0.25
        words += [rng.choice(["idiot", "moron", "loser"])] * rude
        words += [rng.choice(["discount", "coupon", "casino"])] * spam
        rng.shuffle(words)
        rows.append(
            {"id": f"r{number}", "text": " ".join(words), "rude": int(rude), "spam": int(spam)}
        )
    return rows


def write_csv(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
