"""The path of every request that is scored: check its key, read it, queue it, and answer."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from comity.server.bodies import Bodies
from comity.server.guard import require_key
from comity.server.jobs import Job
from comity.server.lanes import Lanes
from comity.server.limits import Limits
from comity.server.metrics import Metrics
from comity.server.refusal import Refusal, abandoned

Endpoint = Callable[[Request], Awaitable[Response]]
Prepare = Callable[[Request, bytes], Job | Response]
"""Checks a request's body, and returns its job, or the response if there is nothing to score."""


class Dispatcher:
    def __init__(self, threads: int, metrics: Metrics, limits: Limits) -> None:
        self._bodies, self._lanes = Bodies(limits), Lanes(threads, limits)
        self._metrics, self._limits = metrics, limits
        self._large_body_parser = ThreadPoolExecutor(1)

    def endpoint(
        self,
        route: str,
        prepare: Prepare,
        *,
        admit: Callable[[Request, bytes], None] | None = None,
        stores: bool = False,
    ) -> Endpoint:
        """Return the endpoint of a route.

        Args:
            route: Its name in the metrics.
            admit: For a route whose key is in the body: checks the start of a large one.
            stores: Whether the job keeps something, and so must finish though its caller has gone.
        """

        async def respond(request: Request) -> Response:
            if not admit:
                require_key(request)
            async with self._bodies.read(request, admit and partial(admit, request)) as body:
                answering = self._answer(prepare, request, body)
                return await (answering if stores else _while_connected(request, answering))

        async def measured(request: Request) -> Response:
            start, status = time.perf_counter(), 500
            try:
                response = await respond(request)
                status = response.status_code
                return response
            except Refusal as refusal:
                status = refusal.code
                raise
            finally:
                self._metrics.record(route, status, time.perf_counter() - start)

        return measured

    async def _answer(self, prepare: Prepare, request: Request, body: bytes) -> Response:
        if len(body) <= self._limits.small_body_bytes:
            job = prepare(request, body)
        else:
            loop = asyncio.get_running_loop()
            job = await loop.run_in_executor(self._large_body_parser, prepare, request, body)
        if isinstance(job, Response):
            return job
        with self._metrics.in_progress.track_inprogress():
            return Response(await self._lanes.run(job), media_type=job.media_type)


async def _while_connected(request: Request, answering: Awaitable[Response]) -> Response:
    """Return the response, or cancel the work on it if the caller hangs up."""

    async def watch(deadline: asyncio.Timeout) -> None:
        await request.receive()  # The body has been read, so only a disconnection can come.
        deadline.reschedule(0)

    try:
        async with asyncio.timeout(None) as deadline:
            watcher = asyncio.create_task(watch(deadline))
            try:
                return await answering
            finally:
                watcher.cancel()
    except TimeoutError as error:
        raise abandoned() from error
