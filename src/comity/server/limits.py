"""How much callers may ask of one server process."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class LaneLimits:
    most_work: float
    """The most work that a request in this lane may be, in characters of plain text."""
    room: int
    """How many requests may be running or queued, for each of the lane's threads."""
    most_threads: int | None = None


@dataclass(frozen=True)
class Limits:
    connections: int = 1000
    header_seconds: float = 10
    idle_seconds: float = 75
    """Longer than the minute for which common proxies keep a connection."""
    body_bytes: int = 8 * 2**20
    body_seconds: float = 30
    small_body_bytes: int = 128 * 2**10
    """A body up to this size always has room. HELM's first batch header can take half of it."""
    large_bodies_bytes: int = 48 * 2**20
    """For all larger bodies together."""
    shutdown_seconds: int = 60
    lanes: tuple[LaneLimits, ...] = (
        LaneLimits(2_000, room=128),
        LaneLimits(20_000, room=64),
        LaneLimits(200_000, room=16),
        LaneLimits(math.inf, room=4, most_threads=1),
    )


DEFAULT_LIMITS = Limits()
