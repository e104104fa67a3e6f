"""`comity serve`"""

import argparse
import ipaddress
import logging
import os
import signal
import socket
import sys
from pathlib import Path

from comity.cli import options as shared
from comity.errors import InputError

KEY_VARIABLE = "COMITY_API_KEY"
_GRACE_SECONDS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="other than loopback needs an API key")
    parser.add_argument("--port", type=int, default=8000, metavar="N")
    parser.add_argument(
        "--api-key-file", type=Path, metavar="FILE", help=f"a key a line; or set {KEY_VARIABLE}"
    )
    parser.add_argument(
        "--allow-no-key", action="store_true", help="listen beyond loopback with no key"
    )
    parser.add_argument(
        "--feedback", type=Path, metavar="FILE.jsonl", help="where to keep suggested scores"
    )
    parser.add_argument(
        "--public-url", metavar="URL", help="the address that callers use, behind a proxy"
    )
    parser.add_argument(
        "--drop-unsupported",
        action="store_true",
        help="leave out attributes that the model lacks, and answer the rest",
    )
    shared.add_model(parser)


def run(options: argparse.Namespace) -> None:
    import uvicorn

    from comity.server.access import checked_address
    from comity.server.app import create_app
    from comity.server.refusal import Refusal

    keys = _keys(options.api_key_file)
    if not 0 <= options.port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {options.port}")
    try:
        family, *_, address = socket.getaddrinfo(
            options.host, options.port, type=socket.SOCK_STREAM
        )[0]
    except OSError as error:
        raise InputError(f"cannot listen on {options.host!r}: {error}") from error
    if not (keys or options.allow_no_key or ipaddress.ip_address(address[0]).is_loopback):
        raise InputError(
            f"listening on {options.host} needs an API key: set {KEY_VARIABLE} or pass "
            "--api-key-file, or pass --allow-no-key if the network is trusted"
        )
    try:
        public_url = options.public_url and checked_address(options.public_url)
    except Refusal as error:
        raise InputError(
            f"--public-url must be an http or https URL, not {options.public_url!r}"
        ) from error
    model = shared.classifier(options)
    app = create_app(
        model,
        keys=keys,
        feedback=options.feedback,
        public_url=public_url,
        drop_unsupported=options.drop_unsupported,
    )
    listener = socket.create_server(address[:2], family=family, backlog=1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host, port = listener.getsockname()[:2]
    log = logging.getLogger("comity")
    if not model.manifest.perspective:
        log.warning(
            "this model has no map to Perspective's scale; that API gets its own probabilities"
        )
    log.info("listening on http://%s:%d", f"[{host}]" if ":" in host else host, port)
    # No access log: Perspective's clients put their key in the URL.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="error",
        ws="none",
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    # Uvicorn finishes what is in flight and then raises the signal again; that is a clean stop.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.Server(config).run([listener])


def _keys(file: Path | None) -> list[str]:
    keys = os.environ.get(KEY_VARIABLE, "").replace(",", " ").split()
    if file:
        if not (listed := file.read_text(encoding="utf-8-sig", errors="replace").split()):
            raise InputError(f"{file} holds no key")
        keys += listed
    return keys
