"""Who may call, and the address that they called."""

import hashlib
import hmac
import ipaddress
import re
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qs

from starlette.types import Scope

from comity.errors import InputError
from comity.server.refusal import KeyRefusal, Refusal

_INVALID_KEY = {
    "@type": "type.googleapis.com/google.rpc.ErrorInfo",
    "reason": "API_KEY_INVALID",
    "domain": "googleapis.com",
    "metadata": {"service": "commentanalyzer.googleapis.com"},
}
_ADDRESS = re.compile(r"https?://[\w.\-\[\]:]+(?:/[\w.\-~/%]*)?", re.ASCII)
_HOST = re.compile(r"(?:\[([0-9a-f:.]{2,45})\]|([\w.\-]{1,254}))(?::\d{0,5})?", re.ASCII)


class Keys:
    """The API keys that are accepted. With none, so is every caller."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._digests = list(map(_digest, keys))

    def __bool__(self) -> bool:
        return bool(self._digests)

    def refusal(self, query: str, headers: Mapping[str, str]) -> Refusal | None:
        """Return what is wrong with the key that a request offers, if anything."""
        if not self._digests:
            return None
        scheme, _, token = headers.get("authorization", "").partition(" ")
        offered = [*parse_qs(query).get("key", [])[:1], headers.get("x-goog-api-key")]
        offered.append(token.strip() if scheme.lower() == "bearer" else None)
        if not (given := [_digest(key) for key in offered if key]):
            return KeyRefusal(
                403, "The request has no API key. Pass it as ?key= or a Bearer token."
            )
        # Digests are all one length, and every pair is compared, so the time tells nothing.
        if not sum(hmac.compare_digest(a, b) for a in given for b in self._digests):
            return KeyRefusal(400, "API key not valid. Please pass a valid API key.", _INVALID_KEY)
        return None


class Hosts:
    """The `Host` headers that are accepted.

    A web page can point its own name at this machine (DNS rebinding) and then read the replies. It
    cannot do that with an IP address, with localhost or with a name that the operator controls.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {"localhost"}
        for given in names:
            if not (name := given if _is_address(given) else _host_name(given)):
                raise InputError(f"{given!r} is not a host name, such as comity.example.org")
            self._names.add(name)

    def refusal(self, host: str, scope: Scope) -> Refusal | None:
        name = _host_name(host)
        own_name, _ = scope.get("server") or (None, None)
        if name in self._names or name == own_name or name.endswith(".localhost"):
            return None
        # Every browser names a host. Health checks in HTTP/1.0 do not.
        if not host or _is_address(name):
            return None
        return Refusal(
            403,
            "A server with no API key does not answer to this host name. "
            "Its operator can name it with --allow-host.",
        )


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


def _host_name(host: str) -> str:
    """Return a `Host` header without its port, or "" if it is malformed."""
    found = _HOST.fullmatch(host.lower())
    return (found[1] or found[2]).removesuffix(".") if found else ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
