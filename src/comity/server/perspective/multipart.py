"""Google's batch format: HTTP requests as the parts of one multipart body.

The email package would recurse into nested parts, has no limits, and fails on odd headers.
"""

import re
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import unquote

from comity.server.refusal import Refusal

Reply = tuple[int, bytes]
"""A status and a JSON body."""

MAX_PARTS = 1000
_MOST_HEADERS = 100
_LONGEST_REQUEST_LINE = 8192
_BLANK_LINE = re.compile(rb"(?:^|\n)\r?\n")
_FOLD = re.compile(rb"\r?\n(?=[ \t])")
_BOUNDARY = re.compile(r';\s*boundary\s*=\s*(?:"([ !#-~]+)"|([!#-:<-~]+))', re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    """One request of a batch. Header names are in lower case. A damaged one has no `path`."""

    content_id: str
    method: str
    path: str
    query: str
    headers: dict[str, str]
    body: bytes


def read_parts(content_type: str, body: bytes, *, whole: bool = True) -> list[Part]:
    """Return a batch's parts. Unless `whole`, the body may stop in the middle of the last."""
    boundary = _BOUNDARY.search(content_type[:300])
    if content_type.partition(";")[0].strip().lower() != "multipart/mixed" or not boundary:
        raise Refusal(400, "A batch must be multipart/mixed, with a boundary.")
    delimiter = f"\n--{boundary[1] or boundary[2]}".encode()
    _, *parts = (b"\n" + body).split(delimiter, MAX_PARTS + 2)
    if len(parts) > MAX_PARTS + 1:
        raise Refusal(413, f"A batch may have {MAX_PARTS} parts.")
    if whole and (len(parts) < 2 or not parts.pop().startswith(b"--")):
        raise Refusal(400, "The batch has no parts, or lacks its closing boundary.")
    return [_part(part.partition(b"\n")[2]) for part in parts]


def new_boundary() -> str:
    return f"batch_{uuid.uuid4().hex}"


def media_type(boundary: str) -> str:
    return f"multipart/mixed; boundary={boundary}"


def write_parts(boundary: str, replies: Iterable[tuple[Part, Reply]]) -> bytes:
    pieces = []
    for part, (code, content) in replies:
        head = (
            f"--{boundary}\r\nContent-Type: application/http\r\n"
            + (f"Content-ID: <response-{part.content_id}>\r\n" if part.content_id else "")
            + f"\r\nHTTP/1.1 {code} {HTTPStatus(code).phrase}\r\n"
            "Content-Type: application/json; charset=UTF-8\r\n"
            f"Content-Length: {len(content)}\r\n\r\n"
        )
        pieces += [head.encode(), content, b"\r\n"]
    return b"".join([*pieces, f"--{boundary}--\r\n".encode()])


def _part(content: bytes) -> Part:
    headers, request = _split(content)
    name = re.sub(r"[^ -~]", "", headers.get("content-id", "")).removeprefix("<").removesuffix(">")
    line, _, rest = request.lstrip().partition(b"\n")
    method, target, *_ = [*line[:_LONGEST_REQUEST_LINE].decode("latin-1").split(), "", ""]
    path, _, query = target.partition("?")
    return Part(name, method, unquote(path), query, *_split(rest))


def _split(message: bytes) -> tuple[dict[str, str], bytes]:
    head, *rest = _BLANK_LINE.split(message, 1)
    lines = _FOLD.sub(b"", head).decode("latin-1").split("\n", _MOST_HEADERS)
    pairs = (line.partition(":") for line in lines)
    return {name.strip().lower(): value.strip() for name, _, value in pairs}, b"".join(rest)
