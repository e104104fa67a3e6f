"""`comity serve`"""

import argparse
import logging
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from comity.cli import options as shared
from comity.cli.listening import add_listening, announce, listening
from comity.errors import InputError

# Where each worker keeps its metrics for the others to read.
_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_listening(parser, port=8000)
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
    parser.add_argument(
        "--openai",
        action="store_true",
        help="serve OpenAI's /v1/moderations too, for harassment, hate and violence only",
    )
    parser.add_argument(
        "--workers", type=int, default=1, metavar="N", help="processes, each with its own model"
    )
    shared.add_model(parser)


def run(options: argparse.Namespace) -> None:
    if options.workers < 1:
        raise InputError(f"--workers must be 1 or more, not {options.workers}")
    if options.workers == 1:
        return _serve(options, None)
    with TemporaryDirectory(prefix="comity-") as folder:
        # The metrics library takes this from the environment alone, when it is first imported.
        os.environ[_METRICS_VARIABLE] = folder
        try:
            return _serve(options, Path(folder))
        finally:
            del os.environ[_METRICS_VARIABLE]


def _serve(options: argparse.Namespace, shared_folder: Path | None) -> None:
    from prometheus_client.multiprocess import mark_process_dead

    from comity.server import moderations
    from comity.server.app import create_app
    from comity.server.running import Server
    from comity.server.workers import Workers

    where, public_url = listening(options), _public_url(options.public_url)
    model = shared.classifier(options)
    if options.threads is None:
        model = model.with_threads(max(1, model.threads // options.workers))
    make_app = partial(
        create_app,
        model,
        keys=where.keys,
        hosts=where.hosts,
        feedback=options.feedback,
        public_url=public_url,
        drop_unsupported=options.drop_unsupported,
        openai=options.openai,
        shared_folder=shared_folder,
    )
    app, log = make_app(), logging.getLogger("comity")
    if not model.manifest.perspective:
        log.warning(
            "this model has no map to Perspective's scale; that API gets its own probabilities"
        )
    if options.openai:
        covered = ", ".join(moderations.categories(model))
        log.warning(
            "%s covers %s. It does not check %s", moderations.PATH, covered, moderations.NOT_COVERED
        )
    with where.address.listen() as listener:
        if options.workers == 1:
            announce(listener)
            return Server(app).serve_until_stopped(listener)
        with Workers(options.workers - 1, make_app, listener, mark_process_dead) as workers:
            announce(listener)
            return Server(app, on_stop=workers.stop).serve_until_stopped(listener)


def _public_url(given: str | None) -> str | None:
    from comity.server.access import checked_address
    from comity.server.refusal import Refusal

    try:
        return given and checked_address(given)
    except Refusal as error:
        raise InputError(f"--public-url must be an http or https URL, not {given!r}") from error
