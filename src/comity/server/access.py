"""Who may call, and the address that they called."""

import hashlib
import hmac
import re
from collections.abc import Mapping, Sequence
from urllib.parse import parse_qs

from comity.server.refusal import Refusal

_INVALID_KEY = {
    "@type": "type.googleapis.com/google.rpc.ErrorInfo",
    "reason": "API_KEY_INVALID",
    "domain": "googleapis.com",
    "metadata": {"service": "commentanalyzer.googleapis.com"},
}
_ADDRESS = re.compile(r"https?://[\w.\-\[\]:]+(?:/[\w.\-~/%]*)?", re.ASCII)


class Keys:
    """The API keys that are accepted. With none, so is every caller."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._digests = list(map(_digest, keys))

    def __bool__(self) -> bool:
        return bool(self._digests)

    def check(self, query: str, headers: Mapping[str, str]) -> None:
        if not self._digests:
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        offered = [*parse_qs(query).get("key", [])[:1], headers.get("x-goog-api-key")]
        offered.append(token.strip() if scheme.lower() == "bearer" else None)
        if not (given := [_digest(key) for key in offered if key]):
            raise Refusal(403, "The request has no API key. Pass it as ?key= or a Bearer token.")
        # Digests are all one length, and every pair is compared, so the time tells nothing.
        if not sum(hmac.compare_digest(a, b) for a in given for b in self._digests):
            raise Refusal(400, "API key not valid. Please pass a valid API key.", _INVALID_KEY)


def public_address(scheme: str, headers: Mapping[str, str]) -> str:
    """Return the address that the caller used, as any proxy reports it, ending in a slash."""

    def first(name: str) -> str:
        return headers.get(name, "").partition(",")[0].strip()

    pairs = (pair.strip().partition("=") for pair in first("forwarded").split(";"))
    forwarded = {name.lower(): value.strip('"') for name, _, value in pairs}
    scheme = forwarded.get("proto") or first("x-forwarded-proto") or scheme
    host = forwarded.get("host") or first("x-forwarded-host") or first("host")
    return checked_address(f"{scheme.lower()}://{host}{first('x-forwarded-prefix')}")


def checked_address(address: str) -> str:
    if not _ADDRESS.fullmatch(address):
        raise Refusal(400, "The server's address is not a plain http or https URL.")
    return address.rstrip("/") + "/"


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
