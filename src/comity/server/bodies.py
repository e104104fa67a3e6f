"""Reading request bodies within limits, and parsing them as leniently as Google did."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import pyjson5
from starlette.requests import ClientDisconnect, Request

from comity.server.refusal import Refusal, overloaded

MAX_BODY = 8 * 2**20
MAX_DEPTH = 16
MAX_VALUES = 100_000
_HELD = 48 * 2**20  # Of all large bodies together.
_SMALL = 2**15
_SECONDS = 30
# What JSON5's parser refuses but JavaScript sends: half of an emoji that a length limit cut.
_ESCAPE = re.compile(
    r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\u(?:0000)?d[89a-f][0-9a-f]{2})",
    re.IGNORECASE,
)
_STRING_OR_COMMENT = re.compile(
    r""" "(?:[^"\\]++|\\.)*+"? | '(?:[^'\\]++|\\.)*+'?
    | //[^\n\r\u2028\u2029]* | /\*.*?(?:\*/|\Z) """,
    re.DOTALL | re.VERBOSE,
)


class Bodies:
    """Counts the bytes that requests hold, so that many large ones cannot exhaust memory."""

    def __init__(self) -> None:
        self._held = 0

    @asynccontextmanager
    async def read(self, request: Request) -> AsyncIterator[bytes]:
        too_large = f"The body is over the limit of {MAX_BODY:,} bytes."
        if int(request.headers.get("content-length", 0)) > MAX_BODY:
            raise Refusal(413, too_large)
        parts, size = [], 0
        try:
            try:
                async with asyncio.timeout(_SECONDS):
                    async for part in request.stream():
                        parts.append(part)
                        size += len(part)
                        self._held += len(part)
                        if size > MAX_BODY:
                            raise Refusal(413, too_large)
                        if size > _SMALL and self._held > _HELD:
                            raise overloaded()
            except (TimeoutError, ClientDisconnect) as error:
                raise Refusal(408, f"The body did not arrive within {_SECONDS} s.") from error
            parts = [b"".join(parts)]
            yield parts[0]
        finally:
            self._held -= size


def parse(body: bytes) -> dict[str, Any]:
    """Return a JSON object. Keys may lack quotes, and a broken character becomes U+FFFD."""
    text = body.decode("utf-8-sig", errors="replace")
    text = _ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], text)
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


def encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _refuse_crowds(text: str) -> None:
    """Refuse millions of tiny values, which take far more memory than their bytes."""
    if text.count(",") > MAX_VALUES and _STRING_OR_COMMENT.sub("", text).count(",") > MAX_VALUES:
        raise Refusal(413, f"The JSON has over {MAX_VALUES:,} values.")
