"""Refusing a request, in the shape of Google's errors, which both APIs use."""

from typing import Any

_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}
_LONGEST_MESSAGE = 400


class Refusal(Exception):
    def __init__(
        self, code: int, message: str, *details: dict[str, Any], status: str | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.headers = {"Retry-After": "1"} if code in (429, 503) else {}
        status = status or _STATUSES.get(code, "INVALID_ARGUMENT")
        error = {"code": code, "message": message[:_LONGEST_MESSAGE], "status": status}
        self.body = {"error": error | ({"details": list(details)} if details else {})}


def overloaded() -> Refusal:
    return Refusal(429, "The server has too much waiting. Try again in a moment.")
