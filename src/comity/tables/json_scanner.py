"""Stepping through a JSON document of any size, holding one value at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from comity.errors import InputError
from comity.tables.limits import MAX_ROW_BYTES, TOO_DEEP, TOO_LONG
from comity.tables.streams import Source

ASSIGNMENT = re.compile(r"""\s*(?:(?:var|let|const)\s+)?[\w$][\w$.\[\]"']*\s*=\s*(?=[\[{])""")
"""What makes a script of a document, so that a page can load it: `window.data = `."""
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_SLACK = 64  # A token that ends this near to the buffer's end may go on after it.
_decode = json.JSONDecoder(strict=False).raw_decode


class Scanner:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._pieces = codecs.iterdecode(source.utf8(), "utf-8")
        self._text, self._at, self._lines_before, self._ended = "", 0, 0, False
        self.record = 0
        """The number of the record being read, which the caller keeps, for messages."""
        self._read_more()
        if assignment := ASSIGNMENT.match(self._text):
            self._at = assignment.end()

    def peek(self) -> str:
        """Return the next character that is not a space; "" at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def documents(self) -> Iterator[None]:
        """Stop before each value at the top. Paged downloads write several, one after another."""
        while self.peek():
            yield
            self._skip(";")

    def members(self) -> Iterator[str | None]:
        """Stop before each value of the list or object that is next, and give its key, if any."""
        close = "}" if self.peek() == "{" else "]"
        self._at += 1
        if self._skip(close):
            return
        while True:
            key = None
            if close == "}":
                if self.peek() != '"':
                    self._invalid("expected a key", self._at)
                key = self.value()[0]
                self._expect(":")
            yield key
            if self._skip(close):
                return
            self._expect(",")

    def value(self) -> tuple[Any, str]:
        """Return the next value, and its JSON as the file has it."""
        return self.value_if_small() or self.refuse(TOO_LONG)

    def value_if_small(self) -> tuple[Any, str] | None:
        """As `value`; or return None, and stay in place, if it is over the limit on a record."""
        self.peek()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut = error.pos > len(self._text) - _SLACK or "Unterminated" in error.msg
                if self._ended or not cut:
                    self._invalid(error.msg, error.pos)
            except RecursionError:
                self.refuse(TOO_DEEP)
            except ValueError:
                self._invalid("a number has too many digits", self._at)
            else:
                if end - self._at > MAX_ROW_BYTES:
                    return None
                if self._ended or end < len(self._text) - _SLACK:
                    start, self._at = self._at, end
                    return value, self._text[start:end]
            if len(self._text) - self._at > MAX_ROW_BYTES + _SLACK:
                return None
            self._read_more()

    def refuse(self, cause: str) -> NoReturn:
        place = f", record {self.record}" if self.record else ""
        raise InputError(f"{self._source.name}{place}: {cause}")

    def _invalid(self, cause: str, at: int) -> NoReturn:
        line = self._lines_before + self._text.count("\n", 0, at) + 1
        self.refuse(f"it is not valid JSON (line {line}: {cause})")

    def _skip(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def _expect(self, character: str) -> None:
        if not self._skip(character):
            self._invalid(f"expected {character!r}", self._at)

    def _read_more(self) -> bool:
        self._lines_before += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :], 0
        try:
            piece = next(self._pieces, "")
        except UnicodeDecodeError as error:
            lines = self._text.count("\n") + error.object.count(b"\n", 0, error.start)
            place = f"{self._source.name}, line {self._lines_before + lines + 1}"
            raise InputError(f"{place}: {self._source.undecodable}") from error
        self._text += piece
        self._ended = not piece
        return bool(piece)
