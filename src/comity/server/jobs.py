"""A request that has been read and checked, and how a list of them is answered."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import attrgetter

from comity.scoring.cancellation import checkpoint
from comity.scoring.classifier import Classifier
from comity.scoring.inputs import batches
from comity.scoring.results import Result
from comity.server.bodies import JSON
from comity.server.refusal import Refusal

MAX_SCORES = 200_000
_WORK_PER_TEXT = 32
_WORK_PER_BYTE_BEYOND_ASCII = 3  # An emoji is read as its name, and other scripts are spelt out.
_CHARACTERS_PER_CALL = 200_000


@dataclass(frozen=True, slots=True)
class Job:
    """The texts that a request needs scored, and how to write its reply from their results."""

    model: Classifier
    texts: Sequence[str]
    reply: Callable[[list[Result]], bytes]
    """Runs off the event loop, so it may be slow. It may raise a `Refusal`."""
    work: int
    """An estimate for scoring and replying, in characters of plain text; see `scoring_work`."""
    language: str | None = None
    media_type: str = JSON
    score_count: int = 0
    """How many scores the reply holds. They can take far more memory than the request."""

    @property
    def settings(self) -> tuple[int, str]:
        """Jobs with the same settings can share a call of the model."""
        return id(self.model), self.language or ""


def check_score_count(count: int) -> None:
    if count > MAX_SCORES:
        raise Refusal(413, f"A reply may hold {MAX_SCORES:,} scores. Ask for fewer at a time.")


def scoring_work(texts: Iterable[str]) -> int:
    """Estimate the work of scoring, as the length of plain English that would take as long."""
    work = 0
    for text in texts:
        plain = len(text.encode("ascii", "ignore"))
        beyond = len(text.encode(errors="replace")) - plain
        work += _WORK_PER_TEXT + plain + _WORK_PER_BYTE_BEYOND_ASCII * beyond
    return work


def answer(jobs: Iterable[Job], *, one_thread: bool = False) -> Iterator[bytes | Refusal]:
    """Yield each job's reply. Neighbours with the same settings are scored together."""
    for _, neighbours in groupby(jobs, attrgetter("settings")):
        group = list(neighbours)
        model = group[0].model.with_threads(1) if one_thread else group[0].model
        texts = chain.from_iterable(job.texts for job in group)
        results = _results(model, texts, group[0].language)
        for job in group:
            own = list(islice(results, len(job.texts)))
            checkpoint()
            try:
                yield job.reply(own)
            except Refusal as refusal:
                yield refusal


def _results(model: Classifier, texts: Iterable[str], language: str | None) -> Iterator[Result]:
    for some in batches(texts, _CHARACTERS_PER_CALL):
        checkpoint()
        yield from model.judge(some, language)
