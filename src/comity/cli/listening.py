"""The options of commands that listen for HTTP."""

import argparse
import logging
import os
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from comity.errors import InputError

if TYPE_CHECKING:
    from comity.server.running import Address

KEY_VARIABLE = "COMITY_API_KEY"


@dataclass(frozen=True)
class Listening:
    """Where to listen, and whom to answer."""

    address: Address
    keys: list[str]
    hosts: list[str]


def add_listening(parser: argparse.ArgumentParser, *, port: int) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="other than loopback needs an API key")
    parser.add_argument("--port", type=int, default=port, metavar="N")
    parser.add_argument(
        "--api-key-file", type=Path, metavar="FILE", help=f"a key a line; or set {KEY_VARIABLE}"
    )
    parser.add_argument(
        "--allow-no-key", action="store_true", help="listen beyond loopback with no key"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a host name that a server with no key answers to; may be repeated",
    )


def listening(options: argparse.Namespace) -> Listening:
    """Check the options, without opening the port."""
    # Imported here, so that --help works without the extra.
    from comity.server.running import Address

    keys, address = _keys(options.api_key_file), Address.resolve(options.host, options.port)
    if not (keys or options.allow_no_key or address.is_loopback):
        raise InputError(
            f"listening on {options.host} needs an API key: set {KEY_VARIABLE} or pass "
            "--api-key-file, or pass --allow-no-key if the network is trusted"
        )
    return Listening(address, keys, [options.host, *options.allow_host])


def announce(listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    host = f"[{host}]" if ":" in host else host
    logging.getLogger("comity").info("listening on http://%s:%d", host, port)


def _keys(file: Path | None) -> list[str]:
    keys = os.environ.get(KEY_VARIABLE, "").replace(",", " ").split()
    if file:
        if not (listed := file.read_text(encoding="utf-8-sig", errors="replace").split()):
            raise InputError(f"{file} holds no key")
        keys += listed
    return keys
