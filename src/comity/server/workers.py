"""Serving one socket from several processes. The first of them starts and replaces the others."""

import logging
import multiprocessing
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from starlette.types import ASGIApp

from comity.errors import ComityError
from comity.server.running import Server

# Forking is not safe once a process has threads, and Windows lacks it.
_SPAWN = multiprocessing.get_context("spawn")
_log = logging.getLogger("comity")


class Workers:
    """Runs `count` more servers for as long as the `with` block, or this process, lasts.

    Args:
        make_app: Called in each new process, so it must be picklable.
        on_lost: Called with the id of a process that has died.
    """

    def __init__(
        self,
        count: int,
        make_app: Callable[[], ASGIApp],
        listener: socket.socket,
        on_lost: Callable[[int], None],
    ) -> None:
        self._count, self._make_app, self._on_lost = count, make_app, on_lost
        self._listener = listener
        self._processes: list[BaseProcess] = []
        # Nothing is sent on this pipe. Workers stop when it closes, even if this process is killed.
        self._stopped, self._running = _SPAWN.Pipe(duplex=False)
        self._supervisor = threading.Thread(target=self._replace_the_dead, daemon=True)

    def __enter__(self) -> Workers:
        try:
            self._start(self._count)
        except BaseException:
            self.__exit__()
            raise
        self._supervisor.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        if self._supervisor.is_alive():
            self._supervisor.join()
        for process in self._processes:
            process.join()

    def stop(self) -> None:
        """Have every worker stop listening, and finish what it has in flight."""
        self._running.close()

    def _start(self, count: int) -> None:
        """Return once the new workers have loaded the model."""
        signals = []
        for _ in range(count):
            ready, says_ready = _SPAWN.Pipe(duplex=False)
            arguments = self._make_app, self._listener, says_ready, self._stopped
            with says_ready:
                (process := _SPAWN.Process(target=_work, args=arguments)).start()
            self._processes.append(process)
            signals.append(ready)
        try:
            for ready in signals:
                ready.recv()
        except EOFError as error:
            raise ComityError("a worker could not start; is there memory for them all?") from error

    def _replace_the_dead(self) -> None:
        while True:
            ended = wait([self._stopped, *(process.sentinel for process in self._processes)])
            if self._stopped in ended:
                return
            for process in [each for each in self._processes if each.sentinel in ended]:
                process.join()
                self._processes.remove(process)
                self._on_lost(process.pid or 0)
                if process.exitcode == 0:  # It was asked to stop, as by Ctrl-C to them all.
                    continue
                _log.warning("a worker ended with status %s; starting another", process.exitcode)
                try:
                    self._start(1)
                except (ComityError, OSError) as error:
                    _log.error("error: %s", error)
                    return


def _work(
    make_app: Callable[[], ASGIApp], listener: socket.socket, ready: Connection, stopped: Connection
) -> None:
    def stop_with_the_others() -> None:
        wait([stopped])
        server.should_exit = True

    with suppress(KeyboardInterrupt):
        server = Server(make_app())
        threading.Thread(target=stop_with_the_others, daemon=True).start()
        ready.send(True)
        server.serve_until_stopped(listener)
