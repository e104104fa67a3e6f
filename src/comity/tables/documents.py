"""Finding the records in a JSON document, and streaming them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from comity.errors import InputError
from comity.tables import names
from comity.tables.columns import quoted
from comity.tables.json_scanner import Scanner
from comity.tables.limits import MAX_NESTING, TOO_DEEP
from comity.tables.names import bare
from comity.tables.paths import (
    ANY_ID,
    ITEM,
    FieldPath,
    Outline,
    dotted,
    is_id,
    is_text,
    prefix_named,
)
from comity.tables.streams import Source

_EACH = (ITEM, ANY_ID)
_SAMPLED = 200
"""So many of a list's first items are outlined, and then one in so many."""


class Document:
    """A document whose records are the items of the list that holds its text."""

    def __init__(self, source: Source, text_column: str | None) -> None:
        self._source, self._outline = source, Outline()
        self._seen: Counter[FieldPath] = Counter()
        self._oversized: set[FieldPath] = set()
        scanner, are_lists = Scanner(source), []
        for _ in scanner.documents():
            are_lists.append(scanner.peek() == "[")
            self._survey(scanner, ())
        self._is_list = all(are_lists)
        self.path = self._choose(text_column) if self._is_list or len(are_lists) == 1 else ()
        if self.path[1:] == (ITEM,) and self._outline.strings.get(self.path):
            self._refuse_columns()

    def _refuse_columns(self) -> None:
        """Refuse a list of strings beside others as long, whose values its rows would lose."""
        count, fields = self._seen[self.path], {*self._outline.strings, *self._outline.others}
        if count > 1 and sum(self._seen[p] == count for p in fields if p[1:] == (ITEM,)) > 1:
            raise InputError(
                f"{self._source.name} holds a list for each column; save it with an object a row"
            )

    def records(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield each record's JSON, and what the records around it say of it."""
        scanner = Scanner(self._source)
        for _ in scanner.documents():
            yield from self._follow(scanner, 0, {})

    def _follow(
        self, scanner: Scanner, depth: int, around: dict[str, Any]
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        here = self.path[:depth]
        if here == self.path:
            scanner.record += 1
            yield scanner.value()[1], around
        elif scanner.peek() not in ("{", "["):
            scanner.value()
        else:
            for key in scanner.members():
                step = _step(scanner, key)
                if step == self.path[depth]:
                    own = {dotted((*here, "key")): key} if step == ANY_ID else {}
                    yield from self._follow(scanner, depth + 1, around | own)
                elif scanner.peek() in ("{", "["):
                    _pass_over(scanner)
                else:
                    value = scanner.value()[0]
                    if key and any(each in here for each in _EACH):  # Such as a chat's name.
                        around = around | {dotted((*here, key)): value}

    def _survey(self, scanner: Scanner, path: FieldPath) -> None:
        if len(path) > MAX_NESTING:
            scanner.refuse(TOO_DEEP)
        if scanner.peek() not in ("{", "["):
            self._outline.add(scanner.value()[0], path)
            return
        is_list, count = scanner.peek() == "[", 0
        for count, key in enumerate(scanner.members(), 1):
            inner = (*path, _step(scanner, key))
            scanner.record = count if inner[-1] in _EACH else 0
            if inner[-1] not in _EACH:
                self._survey(scanner, inner)
            elif found := scanner.value_if_small():
                self._seen[inner] += 1
                if self._seen[inner] < _SAMPLED or not self._seen[inner] % _SAMPLED:
                    try:
                        self._outline.add(found[0], inner)
                    except RecursionError:
                        scanner.refuse(TOO_DEEP)
            else:
                self._oversized.add(inner)
                self._survey(scanner, inner)
        if is_list and not count:
            self._outline.add([], path)

    def _choose(self, named: str | None) -> FieldPath:
        """Return the path to the records: (), if the whole document is one."""
        fields = self._fields_named(named) if named else self._likely_fields()
        lists = set(map(self._records_of, fields))
        outside = {bare(path[-1]) for path in fields if not self._records_of(path)}
        # Beside a list of records, a lone "message" is an API's word on the request.
        if len(lists) > 1 and not (outside - {"message"}).intersection(names.TEXT):
            lists.discard(())
        if len(lists) > 1:
            candidates = [dotted(path) for path in fields if self._records_of(path) in lists]
            raise InputError(
                f"{self._source.name} has text in several places: "
                f"{quoted(list(dict.fromkeys(candidates)))}. Name one with --text-column"
            )
        if lists or self._is_list:
            return next(iter(lists), (ITEM,))
        # With no text in sight, the only list is the best guess, and its fields can be listed.
        every = {self._records_of(path) for path in self._outline.strings if path[-1:] != (ITEM,)}
        return next(iter(every - {()})) if len(every - {()}) == 1 and not named else ()

    def _likely_fields(self) -> list[FieldPath]:
        strings = self._outline.strings
        wrapped = [p for p in strings if p[1:] == (ITEM,) and bare(p[0]) in names.WRAPPERS]
        likely = self._outline.likely()
        for fields in ([p for p in likely if strings[p]], likely, [*filter(is_text, strings)]):
            if fields:
                return fields
        return wrapped

    def _fields_named(self, named: str) -> list[FieldPath]:
        """Return the fields that a path names, from the document's top or else from a record's."""
        for name in (named, named.split(",")[0]):
            found = self._outline.named(name)
            inner = [
                path
                for path in (*self._outline.strings, *self._outline.others)
                if prefix_named(path[len(self._records_of(path)) :], name)
            ]
            if found or inner:
                return [min(found, key=len)] if found else inner
        return []

    def _records_of(self, field: FieldPath) -> FieldPath:
        """Return the list on the way to a field whose items are rows: as a rule, the outermost."""
        lists = [field[: n + 1] for n, step in enumerate(field) if step in _EACH]
        chosen = lists[0] if lists else ()
        for inner in lists[1:]:
            only_groups = chosen[-1] == ANY_ID and inner == (*chosen, ITEM)
            if only_groups or chosen in self._oversized or self._is_archive(chosen, inner, field):
                chosen = inner
        return chosen

    def _is_archive(self, outer: FieldPath, inner: FieldPath, field: FieldPath) -> bool:
        """Whether `outer` holds chats, channels or an API's pages, each with a list of messages."""
        # A list at the top whose items have messages is one of conversations, each a row.
        lists = names.PAGES if outer == (ITEM,) else names.TEXT_LISTS
        if inner == field or bare(dotted(inner).rpartition(".")[2]) not in lists:
            return False
        below = (
            path[len(outer) :] for path in self._outline.likely() if path[: len(outer)] == outer
        )
        has_own_text = any(ITEM not in path for path in below)
        # Messages with roles are the turns of one example, which must stay whole.
        return not has_own_text and (*inner, "role") not in self._outline.strings


def _step(scanner: Scanner, key: str | None) -> str:
    if key is None:
        return ITEM
    return ANY_ID if is_id(key) and scanner.peek() in ("{", "[") else key


def _pass_over(scanner: Scanner) -> None:
    if not scanner.value_if_small():
        for _ in scanner.members():
            _pass_over(scanner)
