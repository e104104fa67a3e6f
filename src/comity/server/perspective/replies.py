"""What Perspective's two methods share in their replies."""

from typing import Any

from comity.server.bodies import encode
from comity.server.refusal import Refusal


def reply_body(**fields: object) -> bytes:
    """Empty fields are left out, as protocol buffers leave them."""
    return encode({name: value for name, value in fields.items() if value})


def error(message: str, kind: str = "INVALID_REQUEST", **more: Any) -> Refusal:
    detail = {"@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"}
    return Refusal(400, message, detail | {"errorType": kind} | more)
