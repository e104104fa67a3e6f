"""Scoring some files into one output."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass

from comity.jobs.rows import ScoredRows, added_columns, scored_rows
from comity.jobs.tally import Tally
from comity.scoring.classifier import Classifier
from comity.scoring.results import Verdicts
from comity.tables.formats import open_table
from comity.tables.locations import Location
from comity.tables.output import Added, write_scored
from comity.tables.table import Chunk, ReadOptions, Table
from comity.tables.texts import RowTexts, row_texts, text_column

Judge = Callable[[list[str]], Verdicts]
Progress = Callable[[int], object]
"""Is told each time so many more rows are done."""
_AHEAD = 2  # Chunks being scored while another is read or written.


@dataclass(frozen=True)
class Job:
    inputs: Sequence[Location]
    output: Location
    format: str
    reading: ReadOptions
    defuse: bool = True
    """Whether CSV cells that a spreadsheet would run are made text."""
    remember_worst: bool = False
    """Whether the tally keeps the worst comments, for a report."""
    keep: tuple[str, ...] | None = None
    """The actions whose rows are written; None for all."""


def run_job(
    job: Job,
    classifier: Classifier,
    judge: Judge | None = None,
    progress: Progress = lambda rows: None,
) -> Tally:
    """Write the job's output all-or-nothing. `judge` may stand in for the classifier's own."""
    tally = Tally(list(classifier.labels))

    def parts(chunks: Iterator[tuple[Table, Chunk, ScoredRows]]) -> Iterator[Added]:
        for table, chunk, rows in chunks:
            tally.count(rows)
            if job.remember_worst:
                tally.remember(rows, table, chunk.places)
            progress(len(chunk.places))
            columns = rows.columns()
            if job.keep is not None:
                kept = [n for n, action in enumerate(rows.verdicts.actions) if action in job.keep]
                if not kept:
                    continue
                chunk, columns = chunk.take(kept), [[each[n] for n in kept] for each in columns]
            yield Added(table, chunk, columns)

    with ExitStack() as stack:
        tables = [stack.enter_context(open_table(path, job.reading)) for path in job.inputs]
        chunks = stack.enter_context(closing(_scored(tables, judge or classifier.judge)))
        with job.output.writing() as draft:
            ours = added_columns(classifier.labels)
            write_scored(draft, job.format, tables, ours, parts(chunks), defuse=job.defuse)
    tally.skipped = sum(len(table.skipped) for table in tables)
    tally.titles = sum(table.titles for table in tables)
    return tally


def _scored(tables: list[Table], judge: Judge) -> Generator[tuple[Table, Chunk, ScoredRows]]:
    """Yield every chunk in order, while another thread scores the next ones."""
    fields = list(map(text_column, tables))
    waiting: deque[tuple[Table, Chunk, RowTexts, Future[Verdicts]]] = deque()

    def oldest() -> tuple[Table, Chunk, ScoredRows]:
        table, chunk, found, due = waiting.popleft()
        return table, chunk, scored_rows(found, due.result())

    pool = ThreadPoolExecutor(1)
    try:
        for table, field in zip(tables, fields, strict=True):
            for chunk in table.chunks():
                found = row_texts(table, chunk, field)
                waiting.append((table, chunk, found, pool.submit(judge, found.texts)))
                if len(waiting) > _AHEAD:
                    yield oldest()
        while waiting:
            yield oldest()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
