"""A community's rules as plain data, and the checks on them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from numbers import Real
from typing import Any

import tomli_w

from comity.errors import InputError
from comity.scoring.policy.letters import Kind, kind, simplify

ACTIONS = ("allow", "review", "block")
"""From the mildest to the sternest."""
QUOTES = ("count", "ignore")


@dataclass(frozen=True)
class Policy:
    """What a policy file holds. `Classifier.policy` always has both tables."""

    allow: tuple[str, ...] = ()
    """Words and phrases that never count."""
    deny: tuple[str, ...] = ()
    """Words and phrases that always block."""
    quotes: str = "count"
    """"ignore" leaves out quoted replies."""
    review: Mapping[str, float] | None = None
    block: Mapping[str, float] | None = None
    """The score from which each label leads to that action. With neither, the default preset's."""

    def as_dict(self) -> dict[str, Any]:
        """Return the keys of a policy file, ready for JSON and for `Classifier(policy=...)`."""
        tables = {"review": self.review, "block": self.block}
        terms = {"allow": list(self.allow), "deny": list(self.deny), "quotes": self.quotes}
        return terms | {key: dict(table) for key, table in tables.items() if table is not None}

    def lowered(self, thresholds: Mapping[str, float]) -> dict[str, float]:
        """Return each label's threshold, or the score that leads to an action if that is lower."""
        tables = thresholds, self.review or {}, self.block or {}
        return {label: min(each[label] for each in tables if label in each) for label in thresholds}

    def as_toml(self) -> str:
        """Return the text of a policy file."""
        return tomli_w.dumps(self.as_dict())


def parse_policy(content: Mapping[str, Any], labels: Sequence[str]) -> Policy:
    """Check a policy's keys against a model's labels. An error gives the key and the choices."""
    keys = [field.name for field in fields(Policy)]
    for key in content:
        if key not in keys:
            raise InputError(f"unknown key {key!r}{choices(key, keys)}")
    if (quotes := content.get("quotes", "count")) not in QUOTES:
        raise InputError(f"quotes cannot be {quotes!r}{choices(quotes, QUOTES)}")
    allow, deny = (_terms(key, content.get(key, ())) for key in ("allow", "deny"))
    review, block = (
        _table(key, content[key], labels) if key in content else None for key in ("review", "block")
    )
    return Policy(allow, deny, quotes, review, block)


def choices(given: object, valid: Sequence[str]) -> str:
    """Return the end of an error message: the likeliest choice meant, and all of them."""
    close = get_close_matches(str(given)[:100].lower(), valid, 1)
    guess = f" (did you mean {close[0]!r}?)" if close else ""
    return f"{guess}; the choices are {', '.join(valid)}"


def checked_threshold(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < value <= 1:  # type: ignore[operator]
        raise InputError(f"{name} must be a number over 0 and at most 1, not {value!r}")
    return float(value)


def _terms(key: str, given: object) -> tuple[str, ...]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError(f'{key} must be a list of words or phrases, such as {key} = ["noob"]')
    terms = tuple(given)
    for term in terms:
        if not isinstance(term, str) or _is_blank(term):
            raise InputError(f"{key} holds {term!r}; each term must be a word or phrase in quotes")
    return terms


def _is_blank(term: str) -> bool:
    return all(c == " " or kind(c) == Kind.ACCENT for c in simplify(term))


def _table(key: str, given: object, labels: Sequence[str]) -> dict[str, float]:
    if not isinstance(given, Mapping):
        raise InputError(
            f"{key} must be a table of labels and thresholds, such as [{key}] and then "
            f"{labels[0]} = 0.5; the labels are {', '.join(labels)}"
        )
    for label in given:
        if label in labels:
            continue
        # TOML puts every key that follows a table's heading into that table.
        misplaced = f". Move {label} above [{key}]" * (label in ("allow", "deny", "quotes"))
        raise InputError(
            f"{key}.{label} is no label of the model{choices(label, labels)}{misplaced}"
        )
    return {label: checked_threshold(f"{key}.{label}", value) for label, value in given.items()}
