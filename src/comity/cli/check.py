"""`comity check`"""

import argparse
import json
import os
import sys
from collections.abc import Iterable
from dataclasses import asdict
from itertools import tee

from comity.cli import options as shared
from comity.cli.terminal import printable
from comity.errors import InputError
from comity.scoring.inputs import MAX_CHARACTERS
from comity.scoring.results import Result, Span

_BAR = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "texts", nargs="*", metavar="TEXT", help="or a text a line on standard input"
    )
    parser.add_argument("--json", action="store_true", help="print an object a line")
    parser.add_argument(
        "--explain", action="store_true", help="with --json, add the spans to blame"
    )
    shared.add_model(parser)


def run(options: argparse.Namespace) -> None:
    model = shared.classifier(options)
    piped = options.texts in ([], ["-"])
    texts, again = tee(_lines() if piped else options.texts)
    # A program at the other end of a pipe may be waiting for each answer.
    live = piped and not sys.stdin.seekable()
    results = map(model.classify, again) if live else model.classify_many(again)
    for text, result in zip(texts, results, strict=True):
        blamed = options.explain if options.json else result.flagged or result.action != "allow"
        spans = model.explain(text) if blamed else []
        if options.json:
            extra = {"spans": list(map(asdict, spans))} if options.explain else {}
            print(json.dumps(result.as_dict() | extra), flush=live)
        else:
            print(_shown(text, result, spans), flush=live)


def _lines() -> Iterable[str]:
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)  # type: ignore[union-attr]
    try:
        while line := sys.stdin.readline(MAX_CHARACTERS + 2):
            yield line.removesuffix("\n")
    except UnicodeError as error:
        raise InputError(
            "standard input is not UTF-8; `comity score` reads other encodings"
        ) from error


def _shown(text: str, result: Result, spans: list[Span]) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    opening, closing = ("\x1b[1;4;31m", "\x1b[0m") if coloured else ("[", "]")
    marked, done = "", 0
    for span in spans:
        marked += printable(text[done : span.start]) + opening + printable(span.text) + closing
        done = span.end
    lines = [marked + printable(text[done:])]
    width = max(map(len, result.scores))
    for label, score in result.scores.items():
        bar = ("█" * round(score * _BAR)).ljust(_BAR, "·")
        verdict = "  flagged" * (label in result.labels)
        lines.append(f"  {printable(label):{width}}  {bar} {score:.3f}{verdict}")
    if not result.supported:
        lines.append(
            f"  The model lacks this language ({result.language}), "
            "so a low score does not mean that the text is clean."
        )
    lines.append(f"  Action: {result.action}" + printable(f" ({result.rule})") * bool(result.rule))
    return "\n".join(lines)
