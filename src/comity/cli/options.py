"""The options that several commands share."""

import argparse
import json
from pathlib import Path

from comity.errors import InputError
from comity.scoring.classifier import Classifier
from comity.scoring.policy.presets import PRESETS


def add_model(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    names = "default, fast or a model folder"
    if several:
        parser.add_argument("--model", action="append", help=f"{names}; repeat it to compare")
    else:
        parser.add_argument("--model", default="default", help=names)
    parser.add_argument(
        "--threshold",
        "--thresholds",
        action="append",
        default=[],
        metavar="[LABEL=]N",
        help="for every label or for one; may be repeated, or be a file that evaluate saved",
    )
    parser.add_argument(
        "--policy", default="default", help=f"{', '.join(PRESETS)} or a TOML file; sets the action"
    )
    parser.add_argument("--language", help="a tag such as es, if you know it; else it is detected")
    parser.add_argument("--threads", type=int, help="by default, as many as the process may use")


def classifier(options: argparse.Namespace, model: str | None = None) -> Classifier:
    """Load `model`, or else the one that the options name, with their thresholds and policy."""
    every = None
    own: dict[str, float] = {}
    for given in options.threshold:
        try:
            if given.endswith(".json"):
                own |= json.loads(Path(given).read_bytes())
                continue
            for item in given.split(","):
                label, _, value = item.rpartition("=")
                if label:
                    own[label.strip()] = float(value)
                else:
                    every = float(value)
        except (ValueError, TypeError) as error:
            raise InputError(
                f"--threshold takes a number, LABEL=NUMBER or a JSON file of them, not {given!r}"
            ) from error
    return Classifier(
        model or options.model,
        thresholds=every,
        policy=options.policy,
        language=options.language,
        threads=options.threads,
    ).with_thresholds(own)
