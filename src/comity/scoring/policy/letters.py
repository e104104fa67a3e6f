"""What each character is, and which letter it may stand for, in any script.

The networks' normalisation turns all text into ASCII, which would make one word of all the Chinese
words that sound alike. Terms keep their script, and borrow only its table of look-alikes.
"""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text.folding import fold

_STAND_INS = dict(zip("0123456789@$!|+", "oizeasbtbgasiit", strict=True))
_SWAPPED = str.maketrans("lv", "iu")  # As in "ldiot" and "fvck".
_LOOK_ALIKE_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN")
_UNSPACED_SCRIPT = re.compile("CJK|IDEOGRAPHIC|HIRAGANA|KATAKANA|THAI|LAO|KHMER|MYANMAR|TIBETAN")
_OPTIONAL_MARKS = ("COMBINING", "ARABIC", "HEBREW")  # Writers leave these out; not Hindi's vowels.
_KANA_VOICING = "\u3099\u309a"
# Beside the control and format characters: fillers, variation selectors and skin tones.
_INVISIBLE = re.compile(
    "[\u034f\u0640\u115f\u1160\u3164\ufe00-\ufe0f\uffa0\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]"
)
# These pass for H, M, N and Y only as capitals, so they are read before the case is lost.
_GREEK_CAPITALS = str.maketrans("ΗΜΝΥ", "HMNY")
_MIXED_WITH_GREEK = re.compile("[ΗΜΝΥ](?:(?<=[A-Za-z].)|(?=[Α-Ω]{0,20}[A-Za-z]))")


class Kind(IntEnum):
    """A character's part in a word. Those from `SYMBOL` on spell it."""

    GAP = 0
    ACCENT = 1
    SYMBOL = 2
    """A symbol that may be a letter or a gap, such as "!"."""
    DIGIT = 3
    LETTER = 4
    MARK = 5
    """The rest of a syllable, such as a vowel sign, which cannot be cut off from it."""


class _Translation(dict[int, str | None]):
    """A `str.translate` table that fills itself from a function of one character."""

    def __init__(self, change: Callable[[str], str]) -> None:
        self._change = change

    def __missing__(self, code: int) -> str | None:
        self[code] = self._change(chr(code)) or None
        return self[code]


def simplify(text: str) -> str:
    """Return a text in lower case and in plain type, with accents apart and nothing invisible."""
    if not text.isascii():
        text = _MIXED_WITH_GREEK.sub(lambda found: found[0].translate(_GREEK_CAPITALS), text)
    return text.translate(_SIMPLIFIED)


def without_symbols(text: str) -> str:
    """Return simplified text with a full stop for each symbol that could be read as a letter."""
    return text.translate(_WITHOUT_SYMBOLS)


def simplified_origin(text: str) -> Indices:
    """Return the index in `text` that each character of `simplify(text)` came from."""
    return np.repeat(np.arange(len(text)), [len(_SIMPLIFIED[ord(c)] or "") for c in text])


@lru_cache(maxsize=2**16)
def script(character: str) -> str:
    """Return the first word of a character's Unicode name, such as "CYRILLIC"."""
    return re.split("[ -]", unicodedata.name(character, ""))[0]


@lru_cache(maxsize=2**16)
def shape(character: str) -> str:
    """Return one character for all that may pass for each other: "i" for "l", "1" and "!"."""
    if character.isalpha() and script(character) not in _LOOK_ALIKE_SCRIPTS:
        return character
    letter = _STAND_INS.get(character) or fold(character).decode().lower()
    alike = len(letter) == 1 and letter.isalpha() and unicodedata.category(character)[0] != "M"
    return letter.translate(_SWAPPED) if alike else character


@lru_cache(maxsize=2**16)
def kind(character: str) -> Kind:
    """Return the kind of a character of simplified text."""
    if unicodedata.category(character)[0] == "M":
        optional = script(character) in _OPTIONAL_MARKS and character not in _KANA_VOICING
        return Kind.ACCENT if optional else Kind.MARK
    if "\u1161" <= character <= "\u11ff":  # The vowel or last consonant of a Korean syllable.
        return Kind.MARK
    if character.isalpha():
        return Kind.LETTER
    if character.isdigit():
        return Kind.DIGIT
    return Kind.GAP if shape(character) == character else Kind.SYMBOL


def is_unspaced(character: str) -> bool:
    """Whether a character is of a script that puts no spaces between words."""
    return bool(_UNSPACED_SCRIPT.fullmatch(script(character)))


def _simplified(character: str) -> str:
    if character.isspace():
        return " "
    category = unicodedata.category(character)
    if category in ("Cc", "Cf") or _INVISIBLE.match(character):
        return ""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    if category[0] not in "LM" and len(plain) > 1:
        return character  # Spelt out, "™" would become part of the word before it.
    # Letters such as "ø" and "æ" have no accent to take apart.
    return "".join(
        fold(c).decode().lower() if c.isalpha() and script(c) == "LATIN" else c for c in plain
    )


_SIMPLIFIED = _Translation(_simplified)
_WITHOUT_SYMBOLS = _Translation(lambda c: "." if kind(c) == Kind.SYMBOL else c)
