"""Limits on connections that uvicorn lacks: their number, and their callers' pace."""

import asyncio
import sys
import time
from operator import attrgetter
from typing import Any

from uvicorn.protocols.http.httptools_impl import MAX_INCOMPLETE_SIZE, HttpToolsProtocol

from comity.server.limits import Limits

_RESERVED_FILES = 64


def within_file_limit(connections: int) -> int:
    """Return how many connections can be open with files to spare for everything else."""
    if sys.platform == "win32":
        return connections
    import resource

    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if files == resource.RLIM_INFINITY:
        return connections
    return min(connections, max(files - _RESERVED_FILES, files // 2))


class Connection(HttpToolsProtocol):
    """Knows how long it has waited for its caller. The server closes those that are overdue."""

    def __init__(self, limits: Limits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._limits = limits
        self._unanswered = 0
        self._wait_for(limits.header_seconds)

    @property
    def waits_for_caller(self) -> bool:
        """Whether it is the caller's turn, to send or to read."""
        return self._unanswered <= 0 or self.flow.write_paused

    def close_if_overdue(self, now: float) -> None:
        if now > self._due and self.waits_for_caller:
            self._drop()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > self._limits.connections:
            # Turning the newcomer away would let silent connections shut everyone out. It goes
            # only if every other connection is being answered.
            waiting = (
                each
                for each in self.connections
                if isinstance(each, Connection) and each.waits_for_caller
            )
            min(waiting, key=attrgetter("_waiting_since"))._drop()

    def send_400_response(self, msg: str) -> None:
        if self.incomplete_size > MAX_INCOMPLETE_SIZE:  # Uvicorn's message names no cause.
            msg = f"The headers are over {MAX_INCOMPLETE_SIZE:,} bytes."
        super().send_400_response(msg)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._wait_for(self._limits.header_seconds)

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        # Later than a route's own limit, so that a route that reads the body can answer 408.
        self._wait_for(self._limits.body_seconds + self._limits.header_seconds)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._unanswered += 1

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._unanswered -= 1
        self._wait_for(self._limits.idle_seconds)

    def _wait_for(self, seconds: float) -> None:
        self._waiting_since = time.monotonic()
        self._due = self._waiting_since + seconds

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()  # `close` would wait for the caller to read what is buffered.
