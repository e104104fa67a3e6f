import io
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from comity import Classifier
from comity.cli.main import main
from samples import labelled_rows, write_csv

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # Threads that spin make training crawl on shared cores.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def comity(capsys, monkeypatch, tmp_path):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b"", code=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        ran = Ran(main(list(map(str, arguments))), *capsys.readouterr())
        assert ran.code == code, ran.err
        return ran

    return run


@pytest.fixture(scope="session")
def default():
    return Classifier()


@pytest.fixture(scope="session")
def fast():
    return Classifier("fast")


@pytest.fixture(params=["default", "fast"], scope="session")
def model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """A small file with the labels `rude` and `spam`."""
    return write_csv(tmp_path_factory.mktemp("labelled") / "train.csv", labelled_rows(400, seed=0))
