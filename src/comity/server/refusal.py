"""Refusing a request, in the shape of Google's errors, which our own API shares."""

from typing import Any

_STATUSES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    499: "CANCELLED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_LONGEST_MESSAGE = 400


class Refusal(Exception):
    def __init__(
        self, code: int, message: str, *details: dict[str, Any], status: str | None = None
    ) -> None:
        super().__init__(message)
        self.code, self.message = code, message[:_LONGEST_MESSAGE]
        self.headers = {"Retry-After": "1"} if code in (429, 503) else {}
        status = status or _STATUSES.get(code, "INVALID_ARGUMENT")
        error = {"code": code, "message": self.message, "status": status}
        self.body = {"error": error | ({"details": list(details)} if details else {})}


class KeyRefusal(Refusal):
    """A missing or wrong API key, for which each protocol has its own status."""


def abandoned() -> Refusal:
    """Nobody is left to read this one, but the metrics count it."""
    return Refusal(499, "The caller closed the connection.")


def overloaded() -> Refusal:
    return Refusal(429, "The server has too much waiting. Try again in a moment.")
