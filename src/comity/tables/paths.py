"""Paths into nested data, and choosing the ones that lead to the text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from comity.tables import names
from comity.tables.names import bare, plain

FieldPath = tuple[str, ...]
"""Keys from the outside in, with ITEM for each list and ANY_ID for each key that is an id."""
ITEM, ANY_ID = "[]", "*"
_ID = re.compile(r"-|.*\d(?<!v\d)")  # "t1_9xk" and "-Nabc", but not "comments_v2".
_MOST_PATHS, _SAMPLED_ITEMS = 50_000, 100


def is_id(key: str) -> bool:
    """Whether the key of a list or object is data, so that its object is really a list."""
    return bool(_ID.match(key))


def keys_of(path: FieldPath) -> FieldPath:
    return tuple(key for key in path if key != ITEM)


def dotted(path: FieldPath) -> str:
    return ".".join(keys_of(path))


@dataclass
class Outline:
    """The fields that a sample of records has."""

    strings: dict[FieldPath, int] = field(default_factory=dict)
    """Fields of strings or nulls. Bit n is set if the nth record has some text there."""
    others: dict[FieldPath, int] = field(default_factory=dict)

    def add(self, value: Any, path: FieldPath, record_bit: int = 1) -> None:
        if isinstance(value, dict) and value:
            for key, inner in value.items():
                by_id = path and isinstance(inner, dict | list) and is_id(key)
                self.add(inner, (*path, ANY_ID if by_id else key), record_bit)
        elif isinstance(value, list):
            for item in value[:_SAMPLED_ITEMS] or [None]:
                self.add(item, (*path, ITEM), record_bit)
        else:
            is_string = isinstance(value, str)
            found = self.strings if is_string or value is None else self.others
            if path in found or len(found) < _MOST_PATHS:
                filled = is_string and bool(value.strip())
                found[path] = found.get(path, 0) | record_bit * filled

    def named(self, name: str) -> list[FieldPath]:
        """Return the fields at or under a dotted path."""
        return [path for path in (*self.strings, *self.others) if prefix_named(path, name)]

    def likely(self) -> list[FieldPath]:
        """Return the fields whose names say that they hold a row's own text."""
        own = [path for path in self.strings if is_text(path) and not is_context(path)]
        return [path for path in own if not self._is_copy(path)]

    def text_paths(self) -> tuple[list[FieldPath], bool]:
        """Return the paths to the text, and whether they are only candidates to choose from."""
        likely = self.likely()
        filled = [path for path in likely if self.strings[path]]
        if all(map(_in_exchange, filled)):
            parts = [p for p in self.strings if _in_exchange(p) and (len(p) == 1 or p in likely)]
            if len({path[0] for path in parts}) > 1:
                return parts, False
        if not filled:
            empty = likely or [path for path in self.others if len(path) == 1 and is_text(path)]
            return empty + self._companions(empty), False
        first = min(map(_rank, filled))
        best = [path for path in filled if _rank(path) == first]
        covered = 0
        chosen: list[FieldPath] = []
        # Fields that no record has together belong to different kinds of record, so all count.
        for path in sorted(likely, key=_rank):
            if not covered & self.strings[path] or dotted(path) in map(dotted, chosen):
                chosen.append(path)
                covered |= self.strings[path]
            elif path in best:
                return best, True
        return chosen + self._companions(chosen), False

    def _companions(self, chosen: list[FieldPath]) -> list[FieldPath]:
        """Return the fields that complete the chosen ones: a headline, or the text uncut."""
        found = []
        for path in chosen:
            *outer, last = _words(path)
            for other in self.strings:
                words = _words(other)
                is_uncut = last == "text" and words[-1] == "fulltext" and not is_context(other)
                if is_uncut or words == [*outer, names.HEADLINES.get(last)]:
                    found.append(other)
        return [path for path in dict.fromkeys(found) if path not in chosen]

    def _is_copy(self, path: FieldPath) -> bool:
        *outer, last = _words(path)
        if not (better := names.BETTER_COPY.get(last)):
            return False
        return any(
            _words(other) == [*outer, better] and not self.strings[path] & ~bits
            for other, bits in self.strings.items()
        )


def prefix_named(path: FieldPath, name: str) -> FieldPath:
    """Return the start of a path that has the given dotted name, or () if none has."""
    keys, wanted = keys_of(path), plain(name.replace(ITEM, ""))
    starts = (keys[:end] for end in range(1, len(keys) + 1))
    return next((start for start in starts if plain(".".join(start)) == wanted), ())


def is_text(path: FieldPath) -> bool:
    *outer, last = _words(path)
    if last in names.TEXT or last in names.RARER_TEXT:
        return True
    if path[-1:] == (ITEM,) and last in names.TEXT_LISTS + names.DIALOGUES:
        return True
    return last in names.INNER_TEXT and _any_of(outer[-1:], names.TEXT + names.THREADS)


def is_context(path: FieldPath) -> bool:
    return _any_of(_words(path), names.CONTEXT)


def in_thread(path: FieldPath) -> bool:
    words = _words(path)
    return _any_of(words if path[-1] == ITEM else words[:-1], names.THREADS)


def _in_exchange(path: FieldPath) -> bool:
    return bare(path[0]) in names.EXCHANGE


def _rank(path: FieldPath) -> tuple[bool, int, bool, bool]:
    """Lower is likelier: a row's own text before its replies, then the nearest, then by name.

    Last, a comment comes before the post or issue that it answers.
    """
    *outer, last = _words(path)
    return in_thread(path), len(outer), "comment" not in outer, last not in names.TEXT


def _words(path: FieldPath) -> list[str]:
    # A flattened export has the dots in its column names.
    return list(map(bare, dotted(path).split(".")))


def _any_of(words: Iterable[str], wanted: tuple[str, ...]) -> bool:
    return any(word in wanted for word in words)
