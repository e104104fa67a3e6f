"""Google's batch format: HTTP requests as the parts of one multipart body."""

import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from http import HTTPStatus

from comity.server.bodies import encode
from comity.server.refusal import Refusal

MAX_PARTS = 1000
_MOST_HEADERS = 100
_BLANK_LINE = re.compile(rb"(?:^|\n)\r?\n")
_FOLD = re.compile(rb"\r?\n(?=[ \t])")


@dataclass(frozen=True)
class Call:
    """One request, whether a part of a batch or not. Header names are in lower case."""

    method: str
    path: str
    query: str
    headers: dict[str, str]
    body: bytes


def answer_batch(
    content_type: str, body: bytes, answer: Callable[[Call], object]
) -> tuple[str, bytes]:
    """Return the reply's content type and body. Each part succeeds or fails alone."""
    boundary = f"batch_{uuid.uuid4().hex}"
    replies = []
    for part in _parts(content_type, body):
        headers, request = _split(part)
        try:
            code, reply = 200, answer(_call(request))
        except Refusal as refusal:
            code, reply = refusal.code, refusal.body
        content = encode(reply).decode()
        name = (
            re.sub(r"[^ -~]", "", headers.get("content-id", "")).removeprefix("<").removesuffix(">")
        )
        replies.append(
            f"--{boundary}\r\nContent-Type: application/http\r\n"
            + f"Content-ID: <response-{name}>\r\n" * bool(name)
            + f"\r\nHTTP/1.1 {code} {HTTPStatus(code).phrase}\r\n"
            f"Content-Type: application/json; charset=UTF-8\r\nContent-Length: {len(content)}\r\n"
            f"\r\n{content}\r\n"
        )
    whole = "".join([*replies, f"--{boundary}--\r\n"])
    return f"multipart/mixed; boundary={boundary}", whole.encode()


def _parts(content_type: str, body: bytes) -> list[bytes]:
    # Not the email package's parser, which recurses into nested parts and has no limits.
    header = Message()
    header["Content-Type"] = content_type[:300].encode("ascii", "replace").decode()
    boundary = header.get_param("boundary")
    if (
        header.get_content_type() != "multipart/mixed"
        or not isinstance(boundary, str)
        or not boundary
    ):
        raise Refusal(400, "A batch must be multipart/mixed, with a boundary.")
    _, *parts = (b"\n" + body).split(b"\n--" + boundary.encode(), MAX_PARTS + 2)
    if len(parts) > MAX_PARTS + 1:
        raise Refusal(413, f"A batch may have {MAX_PARTS} parts.")
    if len(parts) < 2 or not parts[-1].startswith(b"--"):
        raise Refusal(400, "The batch has no parts, or lacks its closing boundary.")
    return [part.partition(b"\n")[2] for part in parts[:-1]]


def _split(message: bytes) -> tuple[dict[str, str], bytes]:
    head, *rest = _BLANK_LINE.split(message, 1)
    lines = _FOLD.sub(b"", head).decode("latin-1").split("\n", _MOST_HEADERS)
    pairs = (line.partition(":") for line in lines)
    return {name.strip().lower(): value.strip() for name, _, value in pairs}, b"".join(rest)


def _call(request: bytes) -> Call:
    line, _, rest = request.lstrip().partition(b"\n")
    if len(words := line[:8192].decode("latin-1").split()) < 2:
        raise Refusal(400, "The part does not hold an HTTP request.")
    path, _, query = words[1].partition("?")
    return Call(words[0], path, query, *_split(rest))
