"""Listening on an address, and running an application there under uvicorn."""

import ipaddress
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import uvicorn
from starlette.types import ASGIApp

from comity.errors import InputError
from comity.server.connections import Connection, within_file_limit
from comity.server.limits import DEFAULT_LIMITS, Limits

_BACKLOG = 2048
_SWITCH_SECONDS = 0.001


@dataclass(frozen=True)
class Address:
    family: socket.AddressFamily
    ip: str
    port: int

    @classmethod
    def resolve(cls, host: str, port: int) -> Address:
        if not 0 <= port <= 65535:
            raise InputError(f"--port must be from 0 to 65535, not {port}")
        try:
            family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot listen on {host!r}: {error}") from error
        return cls(family, str(address[0]), port)

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.ip).is_loopback

    def listen(self) -> socket.socket:
        listener = socket.create_server((self.ip, self.port), family=self.family, backlog=_BACKLOG)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


class Server(uvicorn.Server):
    """Uvicorn, with limits on connections. Set `should_exit` to stop it from any thread."""

    def __init__(
        self,
        app: ASGIApp,
        limits: Limits = DEFAULT_LIMITS,
        on_stop: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_stop = on_stop
        limits = replace(limits, connections=within_file_limit(limits.connections))
        config = uvicorn.Config(
            app,
            http=cast(Any, partial(Connection, limits)),
            ws="none",
            lifespan="off",
            access_log=False,  # Perspective's clients put their key in the URL.
            log_level="error",
            server_header=False,
            proxy_headers=False,
            backlog=_BACKLOG,
            timeout_keep_alive=round(limits.idle_seconds),
            timeout_graceful_shutdown=limits.shutdown_seconds,
        )
        super().__init__(config)

    def serve_until_stopped(self, listener: socket.socket) -> None:
        """Serve until a signal or `should_exit`, and then finish what is in flight."""
        if threading.current_thread() is threading.main_thread():
            # Uvicorn raises the signal again when it has finished; that is a clean stop.
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
            # A short request takes the interpreter's lock dozens of times, and each time waits
            # this long for any thread that is busy with a long one.
            sys.setswitchinterval(_SWITCH_SECONDS)
        self.run([listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._on_stop()
        await super().shutdown(sockets)

    async def on_tick(self, counter: int) -> bool:
        now = time.monotonic()
        for connection in list(self.server_state.connections):
            cast(Connection, connection).close_if_overdue(now)
        return await super().on_tick(counter)
