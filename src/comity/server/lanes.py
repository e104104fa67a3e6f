"""Running work off the event loop, in lanes by size, so that large requests delay no small one."""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from comity.server.refusal import overloaded

T = TypeVar("T")


@dataclass
class _Lane:
    most_bytes: float
    pool: ThreadPoolExecutor
    room: int
    taken: int = 0


class Lanes:
    def __init__(self, threads: int) -> None:
        self._lanes = [
            _Lane(8_000, ThreadPoolExecutor(threads), 64 * threads),
            _Lane(150_000, ThreadPoolExecutor(threads), 12 * threads),
            _Lane(math.inf, ThreadPoolExecutor(1), 4),
        ]

    @property
    def waiting(self) -> int:
        return sum(lane.taken for lane in self._lanes)

    async def run(self, size: int, work: Callable[[], T]) -> T:
        """Return what `work` does, or refuse at once if its lane is full."""
        lane = next(lane for lane in self._lanes if size <= lane.most_bytes)
        if lane.taken >= lane.room:
            raise overloaded()
        lane.taken += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(lane.pool, work)
        finally:
            lane.taken -= 1
