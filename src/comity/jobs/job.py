"""Scoring some files into one output."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from comity.jobs.tally import Tally
from comity.scoring.arrays import Floats
from comity.scoring.classifier import Classifier
from comity.tables.columns import text_column, texts_of
from comity.tables.formats import open_table
from comity.tables.locations import Location
from comity.tables.output import Added, write_scored
from comity.tables.table import Chunk, ReadOptions, Table

Assessment = tuple[Floats, NDArray[np.bool_]]
Assess = Callable[[list[str]], Assessment]
_DECIMALS = 7
_AHEAD = 2  # Chunks being scored while another is read or written.


@dataclass(frozen=True)
class Job:
    inputs: Sequence[Location]
    output: Location
    format: str
    reading: ReadOptions
    defuse: bool = True
    quotes: bool = False
    """Whether the tally keeps the worst comments."""


def run_job(
    job: Job,
    classifier: Classifier,
    assess: Assess | None = None,
    progress: Callable[[int], object] = lambda rows: None,
) -> Tally:
    """Write the job's output all-or-nothing. `assess` may stand in for the classifier's own."""
    tally = Tally(list(classifier.labels))
    ours: dict[str, type] = {f"{label}_score": float for label in classifier.labels}
    ours |= {"flagged": bool, "supported": bool}
    with ExitStack() as stack:
        tables = [stack.enter_context(open_table(path, job.reading)) for path in job.inputs]
        columns = [text_column(table) for table in tables]
        pool = ThreadPoolExecutor(1)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)

        def finished(
            table: Table, chunk: Chunk, texts: list[str], due: Future[Assessment]
        ) -> Added:
            scores, supported = due.result()
            fired, present = classifier.fired(scores), np.array([bool(t.strip()) for t in texts])
            flagged = np.asarray(fired.any(axis=1))
            tally.count(scores, fired, supported, present)
            if job.quotes:
                tally.remember(
                    scores, flagged, lambda row: (table.at(chunk.places[row]), texts[row])
                )
            added: list[list[Any]] = scores.astype(np.float64).round(_DECIMALS).T.tolist()
            added.append(supported.tolist())
            for row in np.flatnonzero(~present):
                for column in added:
                    column[row] = None
            progress(len(texts))
            return Added(table, chunk, [*added[:-1], flagged.tolist(), added[-1]])

        def parts() -> Iterator[Added]:
            waiting: deque[tuple[Table, Chunk, list[str], Future[Assessment]]] = deque()
            for table, column in zip(tables, columns, strict=True):
                for chunk in table.chunks():
                    texts = texts_of(table, chunk, column)
                    due = pool.submit(assess or classifier.assess, texts)
                    waiting.append((table, chunk, texts, due))
                    if len(waiting) > _AHEAD:
                        yield finished(*waiting.popleft())
            while waiting:
                yield finished(*waiting.popleft())

        with job.output.writing() as draft:
            write_scored(draft, job.format, tables, ours, parts(), defuse=job.defuse)
    tally.skipped = sum(len(table.skipped) for table in tables)
    return tally
