"""Folding any character to the ASCII that a reader would take it for."""

import codecs
import unicodedata
from typing import cast

from anyascii import anyascii

# Transliteration goes by sound (Cyrillic "er" becomes r); disguise goes by shape (it becomes p).
_SHAPES = {
    "a": "аАαΑɑ∆Λλд",
    "b": "вВЬьъβΒБб",
    "c": "сСϲϹςͼ¢©",
    "d": "ԁԀ",
    "e": "еЕёЁєЄεΕέЭэ€Σ℮",
    "f": "ϝϜғҒ",
    "h": "һНнΗң",
    "i": "іІїЇιΙίӀ",
    "j": "јЈϳ",
    "k": "кКκΚ",
    "m": "мМΜ",
    "n": "пПηΝиИйπո",
    "o": "оОοΟόσθΘօ",
    "p": "рРρΡ",
    "r": "гяЯ®",
    "s": "ѕЅ§",
    "t": "тТτΤ†",
    "u": "υμµцЦս",
    "v": "νѵ",
    "w": "шШщωѡԝ",
    "x": "хХχΧ×",
    "y": "уУүҮγΥ¥",
    "z": "Ζ",
}


class _Folds(dict[int, str]):
    """A `str.translate` table that fills itself, so it holds only the characters met."""

    def __missing__(self, code: int) -> str:
        folded = anyascii(unicodedata.normalize("NFKC", chr(code)))
        if len(folded) > 2 and folded[0] == folded[-1] == ":":  # An emoji's name.
            folded = folded.replace(":", " ").replace("_", " ")
        self[code] = folded
        return folded


_FOLDS = _Folds({ord(shape): letter for letter, shapes in _SHAPES.items() for shape in shapes})
_FOLDS.update({code: chr(code) for code in range(128)})
_FOLDS.update(dict.fromkeys(range(0x1F3FB, 0x1F400), ""))  # Skin tones must not move a score.


def _fold_run(error: UnicodeError) -> tuple[str, int]:
    run = cast(UnicodeEncodeError, error)
    return run.object[run.start : run.end].translate(_FOLDS), run.end


# As an error handler, Python code runs only for the stretches that are not ASCII.
codecs.register_error("comity.fold", _fold_run)


def fold(text: str) -> bytes:
    """Return the text as ASCII: no accents or invisible marks, and emoji as their names."""
    if len(text.encode("ascii", "ignore")) < 0.9 * len(text):  # Too many stretches to call for.
        return text.translate(_FOLDS).encode()
    return text.encode("ascii", "comity.fold")


def folded_widths(text: str) -> list[int]:
    """Return how many bytes `fold` makes of each character."""
    return [len(_FOLDS[ord(character)]) for character in text]
