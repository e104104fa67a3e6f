"""Editing a text while remembering where each of its characters came from."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from comity.scoring.arrays import Indices

Edit = tuple[int, int, str]
"""The start and end of a stretch of text, and what takes its place."""


@dataclass(slots=True)
class Draft:
    """A text being edited. Scoring needs no `origin`, and is much faster without one."""

    text: str
    origin: Indices | None = None
    """For each character, its index in the text before any edit."""

    def edit(self, edits: Iterable[Edit]) -> None:
        """Make edits, which must be in order and must not overlap."""
        pieces, sources, done = [], [], 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            if self.origin is not None:
                sources += [*range(done, start), *_align(self.text, start, end, new)]
            done = end
        if self.origin is not None and pieces:
            self.origin = np.concatenate([self.origin[sources], self.origin[done:]])
        self.text = "".join([*pieces, self.text[done:]])

    def replace(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> None:
        """Replace each match, as `re.sub` does. A string must hold no group references."""
        if self.origin is None:
            self.text = pattern.sub(new, self.text)
        else:
            self.edit(
                (*match.span(), new if isinstance(new, str) else new(match))
                for match in pattern.finditer(self.text)
            )

    def unwrap(self, pattern: re.Pattern[str]) -> None:
        """Replace each match with the pattern's only group."""
        if self.origin is None:
            self.text = "".join(pattern.split(self.text))
        else:
            self.edit(
                edit
                for match in pattern.finditer(self.text)
                for edit in ((match.start(), match.start(1), ""), (match.end(1), match.end(), ""))
            )

    def extract(self, pattern: re.Pattern[str], new: str, into: Draft) -> None:
        """Replace each match, and add the pattern's only group to `into` as a line of its own."""
        parts = pattern.split(self.text)
        if len(parts) == 1:
            return
        into.text += "\n".join(["", *filter(None, parts[1::2])])
        if self.origin is None or into.origin is None:
            self.text = new.join(parts[::2])
        else:
            spans = [match.span(1) for match in pattern.finditer(self.text) if match[1]]
            sources = [index for start, end in spans for index in (start, *range(start, end))]
            into.origin = np.concatenate([into.origin, self.origin[sources]])
            self.replace(pattern, new)

    def append(self, other: Draft) -> None:
        self.text += other.text
        if self.origin is not None and other.origin is not None:
            self.origin = np.concatenate([self.origin, other.origin])

    def empty_copy(self) -> Draft:
        """Return an empty draft, which tracks its origin if this one does."""
        return Draft("", None if self.origin is None else self.origin[:0])


def _align(text: str, start: int, end: int, new: str) -> list[int]:
    """Return an index in `text[start:end]` for each character of what replaces it."""
    if len(new) == end - start:
        return list(range(start, end))
    indices, next_index = [], start
    for character in new:  # Exact where the edit only adds spaces and drops characters.
        found = -1 if character == " " else text.find(character, next_index, end)
        if found < 0 and character != " ":
            spread: list[int] = np.linspace(start, end - 1, len(new)).round().astype(int).tolist()
            return spread
        indices.append(max(found, next_index - 1, start))
        next_index = max(next_index, found + 1)
    return indices
