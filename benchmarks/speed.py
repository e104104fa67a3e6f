"""The library's speed beside the peers, on real comments and on awkward input."""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import pandas as pd

from comity import MAX_CHARACTERS
from systems import DATA, NAMES, System, load, real_comments

# Enough comments for some seconds' work. Each smaller sample is the start of a larger one.
_COUNTS = {"toxic-bert": 150, "default": 4_000}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def rate(system: System, texts: list[str]) -> float:
    """Return comments a second, scaled by length so that samples of different sizes compare."""
    some = texts[: _COUNTS.get(system.name)]
    times = 1 if system.name in _COUNTS else 3
    taken = min(seconds(lambda: system.scores(some)) for _ in range(times))
    return len(texts) * sum(map(len, some)) / sum(map(len, texts)) / taken


def side_by_side(system: System) -> dict[str, float]:
    natural = real_comments(60_000)
    hard = pd.read_parquet(DATA / "jigsaw_test.parquet").comment_text.sample(frac=1, random_state=0)
    short = [text for text in natural if 20 <= len(text) <= 100][:200]
    one = system.classifier.classify if system.classifier else lambda text: system.scores([text])
    one("warm up")
    waits = [seconds(lambda text=text: one(text)) for text in short]
    return {
        "Comments a second, natural mix": rate(system, natural),
        "Comments a second, half toxic": rate(system, hard.tolist()),
        "One short comment, median ms": 1000 * statistics.median(waits),
        "One short comment, 95th percentile ms": 1000 * statistics.quantiles(waits, n=20)[-1],
    }


def by_length(system: System) -> dict[str, float]:
    model = system.classifier
    assert model is not None
    real = " ".join(real_comments(4_000, seed=1))
    kinds = {
        "comments": real,
        "one letter": "a" * MAX_CHARACTERS,
        "combining marks": "e" + "\u0301" * MAX_CHARACTERS,
    }
    figures = {
        f"{size:,} characters of {kind}, ms": 1000
        * seconds(lambda t=text[:size]: model.classify(t))
        for kind, text in kinds.items()
        for size in (100_000, 1_000_000)
    }
    insult = "Thanks for the sources, but you are still a complete idiot."
    figures["Explaining a short insult, ms"] = 10 * seconds(
        lambda: [model.explain(insult) for _ in range(100)]
    )
    command = [sys.executable, "-m", "comity", "check", "--model", system.name, insult]
    starts = [
        seconds(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(5)
    ]
    return figures | {"`comity check`, start to end, ms": 1000 * statistics.median(starts)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=NAMES, help="peers' names, or models")
    figures = {}
    for system in map(load, parser.parse_args().systems):
        figures[system.name] = side_by_side(system) | (
            by_length(system) if system.classifier else {}
        )
    print(pd.DataFrame(figures).round(2).to_string(na_rep="-"))


if __name__ == "__main__":
    main()
