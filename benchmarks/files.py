"""The rate and memory of `comity score`, beside the library's rate on the same comments."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil

from comity import Classifier
from speed import seconds
from systems import real_comments

WRITERS = {
    "csv": lambda rows, path: rows.to_csv(path, index=False),
    "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    "parquet": lambda rows, path: rows.to_parquet(path, index=False),
}


def timed_with_memory(command: list[str]) -> tuple[float, float]:
    """Return a command's seconds, and the most megabytes that it held."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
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
    library = len(some) / seconds(lambda: model.predict_proba(some))
    print(f"library: {library:,.0f} comments a second")
    for count in options.rows:
        rows = pd.DataFrame({"id": range(count), "text": real_comments(count)})
        for form in options.formats:
            with tempfile.TemporaryDirectory() as folder:
                source, output = Path(folder, f"in.{form}"), Path(folder, f"out.{form}")
                WRITERS[form](rows, source)
                command = [sys.executable, "-m", "comity", "score", str(source), "-o", str(output)]
                taken, megabytes = timed_with_memory([*command, "--model", options.model])
            share = count / taken / library
            rate = f"{count / taken:,.0f} a second ({share:.0%})"
            print(f"{form}, {count:,} rows: {rate}, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
