"""Running jobs off the event loop, in lanes by their work, so that no long job delays a short one.

Short jobs that wait in a lane are gathered into one call of the model, since much of a call's cost
is fixed. Under load, a free thread waits a moment for its share of the jobs; a lone job does not.
"""

import asyncio
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from comity.scoring.cancellation import Cancelled, cancel_when
from comity.server.jobs import Job, answer
from comity.server.limits import DEFAULT_LIMITS, LaneLimits, Limits
from comity.server.refusal import abandoned, overloaded

_MOST_GATHERED_WORK = 6_000
_LINGER_SECONDS = 0.002


@dataclass(frozen=True, eq=False, slots=True)
class _Ticket:
    job: Job
    reply: asyncio.Future[bytes]


class Lanes:
    """Use it from one event loop."""

    def __init__(self, threads: int, limits: Limits = DEFAULT_LIMITS) -> None:
        self._lanes = [_Lane(each, threads) for each in limits.lanes]

    async def run(self, job: Job) -> bytes:
        """Return the job's reply, or refuse at once if its lane is full.

        Cancelling this frees the job's room, and stops its work at the next checkpoint.
        """
        return await next(lane for lane in self._lanes if job.work <= lane.most_work).run(job)


class _Lane:
    def __init__(self, limits: LaneLimits, threads: int) -> None:
        self.most_work = limits.most_work
        self._threads = self._free_threads = min(threads, limits.most_threads or threads)
        self._room, self._jobs = limits.room * self._threads, 0
        self._pool = ThreadPoolExecutor(self._threads)
        self._queue: deque[_Ticket] = deque()
        self._jobs_worth_a_call = 1
        self._linger: asyncio.TimerHandle | None = None

    async def run(self, job: Job) -> bytes:
        if self._jobs >= self._room:
            raise overloaded()
        ticket = _Ticket(job, asyncio.get_running_loop().create_future())
        self._jobs += 1
        self._queue.append(ticket)
        try:
            self._fill_threads()
            return await ticket.reply
        finally:
            self._jobs -= 1
            if ticket.reply.cancelled() and ticket in self._queue:
                self._queue.remove(ticket)

    def _fill_threads(self) -> None:
        while self._free_threads and len(self._queue) >= self._jobs_worth_a_call:
            tickets = [self._queue.popleft()]
            work = tickets[0].job.work
            while self._queue and work + self._queue[0].job.work <= _MOST_GATHERED_WORK:
                tickets.append(self._queue.popleft())
                work += tickets[-1].job.work
            self._start(sorted(tickets, key=lambda ticket: ticket.job.settings), work)

    def _wait_for(self, jobs: int) -> None:
        """Start no call with fewer jobs than this, for a moment."""
        self._jobs_worth_a_call = max(jobs, 1)
        if self._linger:
            self._linger.cancel()
        if jobs > 1:
            self._linger = asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._wait_for, 1)
        self._fill_threads()

    def _start(self, tickets: list[_Ticket], work: int) -> None:
        self._free_threads -= 1
        running = self._pool.submit(_outcomes, tickets, one_thread=work <= _MOST_GATHERED_WORK)
        loop = asyncio.get_running_loop()
        running.add_done_callback(
            lambda _: loop.call_soon_threadsafe(self._finish, tickets, running)
        )

    def _finish(self, tickets: list[_Ticket], running: Future[list[bytes | Exception]]) -> None:
        self._free_threads += 1
        # The callers who are answered now are likely to send more.
        self._wait_for(self._jobs // self._threads)
        for ticket, outcome in zip(tickets, running.result(), strict=False):
            if ticket.reply.cancelled():
                continue
            if isinstance(outcome, Exception):
                ticket.reply.set_exception(outcome)
            else:
                ticket.reply.set_result(outcome)


def _outcomes(tickets: list[_Ticket], *, one_thread: bool) -> list[bytes | Exception]:
    """Return each job's reply or error, stopping short if all that are left were abandoned."""
    outcomes: list[bytes | Exception] = []
    try:
        with cancel_when(lambda: all(ticket.reply.cancelled() for ticket in tickets)):
            for outcome in answer([ticket.job for ticket in tickets], one_thread=one_thread):
                outcomes.append(outcome)
    except Cancelled:
        pass
    except Exception as error:
        if len(tickets) == 1:
            return [error]
        # Clients let a comment through on an error, so one job must not make its neighbours fail.
        for ticket in tickets[len(outcomes) :]:
            outcomes += _outcomes([ticket], one_thread=one_thread) or [abandoned()]
    return outcomes
