import pytest

from comity.scoring.storage.folder import load_pipeline, locate
from comity.scoring.text.steps import apply_steps, reading_steps


@pytest.fixture(scope="session")
def english():
    """The default model's lexicon."""
    return load_pipeline(locate("default")).manifest.text_steps[0].lexicon


@pytest.fixture(scope="session")
def with_speller(english):
    return reading_steps(english, correct_spelling=True)


@pytest.fixture(scope="session")
def without_speller(english):
    return reading_steps(english, correct_spelling=False)


@pytest.fixture(scope="session", params=["with_speller", "without_speller"])
def steps(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def read(steps):
    """Return a text as a network reads it."""
    return lambda text: apply_steps(steps, [text])[0]
