"""Memory stays bounded, and what is past a limit or a disk's room gets a message."""

import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

FAST = ("--model", "fast")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and devices")
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
from comity.cli.main import main
for name in sys.argv[1:]:
    print(main(["score", name, "-o", f"out-{name}", "--model", "fast", "--threads", "1"]))
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@linux
def test_wide_and_swollen_files_stay_under_600_mb(tmp_path):
    embeddings = pa.FixedSizeListArray.from_arrays(np.zeros(2000 * 15_360, np.float32), 15_360)
    pq.write_table(pa.table({"text": ["hi"] * 2000, "e": embeddings}), tmp_path / "wide.parquet")
    pages = pa.DictionaryArray.from_arrays([0] + [1] * 299, ["", "x" * 2_000_000])
    swollen = pa.table({"text": ["hi"] * 300, "page": pages})
    pq.write_table(swollen, tmp_path / "swollen.parquet", store_schema=False)
    commas = gzip.compress(b"," * 10**7) * 20
    (tmp_path / "commas.csv.gz").write_bytes(gzip.compress(b"id,text\n") + commas)
    command = [sys.executable, "-c", CAPPED, "wide.parquet", "swollen.parquet", "commas.csv.gz"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    *codes, kilobytes = map(int, ran.stdout.split())
    assert codes == [0, 0, 1] and kilobytes < 600_000
    assert "commas.csv.gz, line 2: it is over the limit of 8 MiB" in ran.stderr


@pytest.mark.parametrize(
    ("name", "start", "piece", "count", "says"),
    [
        ("in.csv", "text", ",", 20_000, "20,000 columns"),
        ("in.csv", "id,text\n1", ",a", 20_000, "line 2: it is over the limit of 20,000 columns"),
        ("in.jsonl", '{"text": "', "a", 2**23, "line 1: it is over the limit of 8 MiB"),
        ("in.jsonl", '{"text": "a", "b": ', "[", 300, "200 levels"),
        ("in.json", "", "[", 100_000, "200 levels"),
    ],
)
def test_input_past_a_limit_is_refused(comity, name, start, piece, count, says):
    Path(name).write_text(start + piece * count)
    assert says in comity("score", name, *FAST, code=1).err


def test_too_many_columns_for_a_sheet(comity):
    Path("in.csv").write_text("text" + "".join(f",c{n}" for n in range(16_380)))
    assert "16,384 columns" in comity("score", "in.csv", "-o", "out.xlsx", *FAST, code=1).err


@linux
@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet", "xlsx"])
def test_a_full_disk_gets_a_message(comity, form):
    Path("in.csv").write_text("text\nhello\n")
    ran = comity("score", "in.csv", "-o", "/dev/full", "--format", form, *FAST, code=1)
    assert "No space left" in ran.err and len(ran.err.splitlines()) == 1
