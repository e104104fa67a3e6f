"""Reading request bodies within limits, and parsing them as leniently as Google did."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import pyjson5
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request

from comity.server.limits import DEFAULT_LIMITS, Limits
from comity.server.refusal import Refusal, abandoned, overloaded

JSON = "application/json"
MAX_DEPTH = 16
MAX_VALUES = 100_000
_ENCODER = json.JSONEncoder(separators=(",", ":"))
_ESCAPE = re.compile(
    r""" \\\\ | \\u(?i:d[89ab][0-9a-f]{2}) \\u(?i:d[c-f][0-9a-f]{2})
    | (?P<half> \\(?:u|U0000) (?i:d[89a-f][0-9a-f]{2}) )
    | (?P<past_unicode> \\U(?!000|0010) ) """,
    re.VERBOSE,
)
_STRING_OR_COMMENT = re.compile(
    r""" "(?:[^"\\]++|\\.)*+"? | '(?:[^'\\]++|\\.)*+'?
    | //[^\n\r\u2028\u2029]* | /\*.*?(?:\*/|\Z) """,
    re.DOTALL | re.VERBOSE,
)


class Bodies:
    """Counts the bytes that requests hold, so that many large ones cannot exhaust memory."""

    def __init__(self, limits: Limits = DEFAULT_LIMITS) -> None:
        self._limits, self._held = limits, 0

    @asynccontextmanager
    async def read(
        self, request: Request, admit: Callable[[bytes], None] | None = None
    ) -> AsyncIterator[bytes]:
        """Give the body, which takes up room until the block ends.

        `admit` is shown the start of a large body before it takes any room, and may refuse it.
        """
        limits, parts, size, held = self._limits, [], 0, 0
        self._check_size(int(request.headers.get("content-length", 0)))
        try:
            try:
                async with asyncio.timeout(limits.body_seconds):
                    async for part in request.stream():
                        parts.append(part)
                        size += len(part)
                        self._check_size(size)
                        if size <= limits.small_body_bytes:
                            continue
                        if admit and not held:
                            admit(b"".join(parts)[: limits.small_body_bytes])
                        self._held, held = self._held + size - held, size
                        if self._held > limits.large_bodies_bytes:
                            raise overloaded()
            except TimeoutError as error:
                message = f"The body did not arrive within {limits.body_seconds:g} s."
                raise Refusal(408, message) from error
            except ClientDisconnect as error:
                raise abandoned() from error
            body = b"".join(parts)
            parts.clear()
            yield body
        finally:
            parts.clear()  # A refusal's traceback would keep them alive, uncounted.
            self._held -= held

    def _check_size(self, size: int) -> None:
        if size > self._limits.body_bytes:
            raise Refusal(413, f"The body is over the limit of {self._limits.body_bytes:,} bytes.")


def parse(body: bytes) -> dict[str, Any]:
    """Return a JSON object. Keys may lack quotes, and a broken character becomes U+FFFD."""
    text = body.decode("utf-8-sig", errors="replace")
    text = _ESCAPE.sub(_readable_escape, text)
    _refuse_crowds(text)
    try:
        value = pyjson5.decode(text, maxdepth=MAX_DEPTH)
    except pyjson5.Json5NestingTooDeep as error:
        raise Refusal(400, f"The JSON is nested over {MAX_DEPTH} deep.") from error
    except (pyjson5.Json5Exception, ValueError) as error:
        cause = getattr(error, "message", "")
        raise Refusal(400, f"Invalid JSON payload received. {cause}") from error
    if not isinstance(value, dict):
        raise Refusal(400, "Invalid JSON payload received. The body must be an object.")
    return value


def validated[M: BaseModel](shape: type[M], body: dict[str, Any]) -> M:
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise Refusal(400, f"Invalid value at '{where}': {first['msg']}.") from error


def encode(value: object) -> bytes:
    return _ENCODER.encode(value).encode()


def _readable_escape(found: re.Match[str]) -> str:
    """Deal with the two escapes that the parser mishandles."""
    if found["past_unicode"]:  # It would build a string that Python cannot use.
        raise Refusal(400, "Invalid JSON payload received. An escape names no Unicode character.")
    # JavaScript sends half of an emoji when a length limit cuts one.
    return "\ufffd" if found["half"] else found[0]


def _refuse_crowds(text: str) -> None:
    """Refuse millions of tiny values, which take far more memory than their bytes."""
    if text.count(",") > MAX_VALUES and _STRING_OR_COMMENT.sub("", text).count(",") > MAX_VALUES:
        raise Refusal(413, f"The JSON has over {MAX_VALUES:,} values.")
