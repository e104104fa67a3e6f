"""Symbols that stand for letters, but that folding alone would turn into names or brackets."""

import re
from string import ascii_lowercase

from comity.scoring.text.markup.page import Page

_IN_BRACKETS = {
    chr(first + number): letter
    for first in (ord("⒜"), ord("🄐"))
    for number, letter in enumerate(ascii_lowercase)
}
_LOOK_ALIKES = {
    "⭕": "o",
    "❌": "x",
    "💲": "s",
    "❗": "i",
    "✝": "t",
    "♏": "m",
    "〽": "m",
    "♑": "n",
}
_LETTERS = _IN_BRACKETS | _LOOK_ALIKES
_LETTER = "[A-Za-z🇦-🇿🄰-🆉Ⓐ-ⓩℹ]"
_AFTER_LETTER = rf"(?:(?<={_LETTER}.)|(?<={_LETTER}\ufe0f.))"
# A look-alike is a letter only inside a word, though a circle or a dollar may start or end one.
SYMBOL = re.compile(
    rf"[⒜-⒵🄐-🄩{''.join(_LOOK_ALIKES)}]"
    rf"(?:(?<=[⒜-⒵🄐-🄩])|(?:{_AFTER_LETTER}|(?<=[⭕💲]))(?=\ufe0f?(?:{_LETTER}|[⭕💲]))"
    rf"|(?<=[⭕💲]){_AFTER_LETTER}|(?<=[A-Za-z][⭕💲]{{2}}))"
)


_UP_TO_GREEK = bytes(range(0xE0))
_PUNCTUATION = b"\xe2\x80"


def may_hold(text: str) -> bool:
    """Say whether a text has any symbol from U+2040 up. It is much faster than `SYMBOL`."""
    encoded = text.encode("utf-8", "ignore")
    return len(encoded.translate(None, _UP_TO_GREEK)) > encoded.count(_PUNCTUATION)


def spell_out(page: Page) -> None:
    if not page.visible.text.isascii():
        page.visible.replace(SYMBOL, lambda symbol: _LETTERS[symbol[0]])
