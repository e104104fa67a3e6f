"""The rate and memory of `comity score`, beside the library's rate on the same comments."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from comity import Classifier
from speed import seconds
from systems import real_comments

_WIDE_ROWS, _WIDE_FLOATS = 5_000, 15_360  # Ten times a usual embedding.
WRITERS = {
    "csv": lambda rows, path: rows.to_csv(path, index=False),
    "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    "parquet": lambda rows, path: rows.to_parquet(path, index=False),
}


def scored(source: Path, output: Path, model: str) -> tuple[float, float]:
    """Return the command's seconds, start-up included, and the most megabytes that it held."""
    command = [sys.executable, "-m", "comity", "score", str(source), "-o", str(output)]
    command += ["--model", model]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    options = parser.parse_args()
    model = Classifier(options.model)
    some = real_comments(min(*options.rows, 100_000))
    model.predict_proba(some[:5_000])  # Loads what the model needs.
    library = len(some) / seconds(lambda: model.predict_proba(some))
    judged = len(some) / seconds(lambda: model.judge(some))
    print(f"library: {library:,.0f} comments a second; {judged:,.0f} with language and action")
    for count in options.rows:
        rows = pd.DataFrame({"id": range(count), "text": real_comments(count)})
        for form in options.formats:
            with tempfile.TemporaryDirectory() as folder:
                source, output = Path(folder, f"in.{form}"), Path(folder, f"out.{form}")
                WRITERS[form](rows, source)
                taken, megabytes = scored(source, output, options.model)
            share = count / taken / library
            rate = f"{count / taken:,.0f} a second ({share:.0%})"
            print(f"{form}, {count:,} rows: {rate}, {megabytes:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        rng = np.random.default_rng(0)
        embeddings = list(rng.random((_WIDE_ROWS, _WIDE_FLOATS), np.float32))
        source, output = Path(folder, "in.parquet"), Path(folder, "out.parquet")
        pd.DataFrame({"text": real_comments(_WIDE_ROWS), "vector": embeddings}).to_parquet(source)
        megabytes = scored(source, output, options.model)[1]
    print(f"parquet, {_WIDE_ROWS:,} rows of {_WIDE_FLOATS:,} floats: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
