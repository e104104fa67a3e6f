"""Files that URIs name, through PyArrow's filesystems."""

import re
import shutil
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from comity.errors import InputError, MissingExtraError

Stamp = list[int]
"""A file's size and time of change."""
# A secret is often pasted as it is, with "/" or "@" in it. Digits and then "/" are a port.
_URI = re.compile(
    r"""(?P<scheme>.*?://)
    (?:(?P<login>[^/?:]*:(?!\d+/)[^@]*(?:@[^/?]*)?|[^/?]*)@)?
    (?P<host>[^/?]*)(?P<path>[^?]*)(?P<query>.*)""",
    re.VERBOSE | re.DOTALL,
)
_REQUEST_BYTES = 16 * 2**20  # Each read is a request.


def public(uri: str) -> str:
    """Return a URI without the parts that can hold credentials."""
    return _parts(uri).expand(r"\g<scheme>\g<host>\g<path>")


def child(uri: str, name: str) -> str:
    parts = _parts(uri)
    return f"{uri[: parts.end('path')].rstrip('/')}/{name}{parts['query']}"


def identity(uri: str) -> str:
    return _opened(uri)[1]


def stamp(uri: str) -> Stamp | None:
    info = _info(uri)
    return _stamp(info) if info.is_file else None


def is_folder(uri: str) -> bool:
    return bool(_info(uri).type == _arrow().FileType.Directory)


def contents(uri: str) -> dict[str, Stamp]:
    store, root = _opened(uri)
    infos = store.get_file_info(_arrow().FileSelector(root, recursive=True))
    return {info.path[len(root) :].lstrip("/"): _stamp(info) for info in infos if info.is_file}


def download(uri: str, copy: Path) -> None:
    store, path = _opened(uri)
    with store.open_input_file(path) as source, copy.open("wb") as target:
        shutil.copyfileobj(source, target, min(source.size() + 1, _REQUEST_BYTES))


def upload(draft: Path, uri: str) -> None:
    store, path = _opened(uri)
    _arrow().copy_files(str(draft), path, destination_filesystem=store)


def _info(uri: str) -> Any:
    store, path = _opened(uri)
    return store.get_file_info(path)


def _stamp(info: Any) -> Stamp:
    return [info.size, info.mtime_ns]


def _parts(uri: str) -> re.Match[str]:
    parts = _URI.fullmatch(uri)
    assert parts
    return parts


def _opened(uri: str) -> tuple[Any, str]:
    """Return a URI's filesystem, and its path there."""
    parts = _parts(uri)
    login = quote(parts["login"], ":%") + "@" if parts["login"] else ""
    try:
        store, root = _filesystem(f"{parts['scheme']}{login}{parts['host']}/{parts['query']}")
    except ValueError:  # Its message has the whole URI.
        raise InputError(f"{public(uri)} is not a path or a known kind of URI") from None
    path = unquote(parts["path"]).strip("/")
    return store, (f"{root.rstrip('/')}/{path}".rstrip("/") or "/") if root else path


@lru_cache(maxsize=16)
def _filesystem(root_uri: str) -> tuple[Any, str]:
    """Open a store once: doing so looks up credentials and a region, and makes new connections."""
    store, root = _arrow().FileSystem.from_uri(root_uri)
    return store, root


def _arrow() -> Any:
    try:
        from pyarrow import fs
    except ImportError as error:
        raise MissingExtraError("ray", "pyarrow") from error
    return fs
