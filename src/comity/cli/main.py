"""Parsing the command line, and turning errors into messages."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from comity import __version__
from comity.cli.terminal import printable
from comity.errors import ComityError, MissingExtraError

# Each command's summary and extra. Only the one that is run gets imported.
_COMMANDS = {
    "check": ("score texts given as arguments or on standard input", None),
    "score": ("add scores to the rows of files", "ray"),
    "review": ("label the rows of a file that matter most, on a local page", "serve"),
    "evaluate": ("measure a model on a labelled file", None),
    "train": ("adapt the bundled model, or train a new one", "train"),
    "study": ("train and compare many models", "train"),
    "serve": ("serve a JSON API, Perspective's API and a page", "serve"),
}


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(prog="comity", description="Finds toxic comments, offline.")
    parser.add_argument("--version", action="version", version=f"comity {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, _) in _COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name in arguments[:1]:
            import_module(f"comity.cli.{name}").add_arguments(command)
    options = parser.parse_args(arguments)
    log = _log()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Stopping as an interrupt does lets every draft file be cleared away.
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        return import_module(f"comity.cli.{options.command}").run(options) or 0
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except (ComityError, OSError) as error:
        log.error("error: %s", error)
    except ModuleNotFoundError as error:
        if not (extra := _COMMANDS[options.command][1]):
            raise
        log.error("error: %s", MissingExtraError(extra, error.name))
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 1


def _log() -> logging.Logger:
    log, handler = logging.getLogger("comity"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Plain("comity: %(message)s"))
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    return log
