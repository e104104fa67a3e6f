"""Where words begin and end, in simplified text of any script."""

import re

from comity.scoring.policy.letters import Kind, is_unspaced, kind, script

_CONTRACTED = re.compile(r"(?<=\w['’])[st]\b")
_JOINERS = "-_.*@$!|+"
_ONE_LETTER_WORDS = "aiu"


def is_whole_word(text: str, start: int, end: int, *, strict: bool, ends_at_digits: bool) -> bool:
    """Whether a word may begin at `start` and end at `end`.

    If `strict`, a word that punctuation alone joins to another is part of it, as in "ass-hole".
    """
    first, last = text[start], _two_from(text, end - 1, -1)[0]
    before, after = _two_from(text, start - 1, -1), _two_from(text, end, 1)
    if after in ("'t", "’t") or _CONTRACTED.match(text, start):
        return False
    if kind(after[0]) == Kind.MARK and kind(last) >= Kind.LETTER:
        return False

    def goes_on(inside: str, near: str, far: str) -> bool:
        if kind(inside) == Kind.GAP or is_unspaced(inside):
            return False
        if strict and near in _JOINERS:
            near = far
        if kind(near) == Kind.DIGIT:
            return not ends_at_digits
        # Korean joins its particles to the end of a foreign word too.
        apart = is_unspaced(near) or (script(near) == "HANGUL") != (script(inside) == "HANGUL")
        return kind(near) >= Kind.LETTER and not apart

    takes_particles = script(last) == "HANGUL"
    return not goes_on(first, *before) and (takes_particles or not goes_on(last, *after))


def is_within_spelt_word(text: str, start: int, end: int, gap: str) -> bool:
    """Whether letters that are parted by `gap` are only some of such a row: "c l [a s s]"."""
    sides = []
    if text.endswith(gap, 0, start):
        sides.append(_two_from(text, start - len(gap) - 1, -1))
    if text.startswith(gap, end):
        sides.append(_two_from(text, end + len(gap), 1))
    return any(
        kind(side[0]) == Kind.LETTER != kind(side[1]) and side[0] not in _ONE_LETTER_WORDS
        for side in sides
    )


def _two_from(text: str, place: int, step: int) -> str:
    """Return two characters from `place` on in one direction, passing over accents."""
    found = ""
    while len(found) < 2 and 0 <= place < len(text):
        found += text[place] * (kind(text[place]) != Kind.ACCENT)
        place += step
    return found.ljust(2)
