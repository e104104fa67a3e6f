"""Undoing markup and disguise in text that keeps its own script and accents."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

from comity.scoring.arrays import Indices

_Change = Callable[[re.Match[str]], str]

# Joiners, variation selectors, blank Hangul, skin tones, and Arabic's vowel signs and stretcher.
_UNSEEN = re.compile(
    "[\u034f\u115f\u1160\u3164\uffa0\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\u0640\u064b-\u0652]"
)
# The names of letters such as 🅰, ⒜ and ᴀ, which Unicode's own normal forms leave disguised.
_STYLED_LETTER = re.compile(
    r"(?:(?:NEGATIVE \w+|PARENTHESIZED) LATIN \w+ LETTER|LATIN LETTER SMALL CAPITAL) (\w)"
)
_LONGEST_LIGATURE = 3  # A longer one, such as ﷺ, stands for a whole phrase, and would cost as much.
_LATIN_TWINS, _CYRILLIC_TWINS = "aceopxykmtbhijs", "асеорхукмтвніјѕ"
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS + "αεικνορτυχ", _LATIN_TWINS + "aeikvoptux")
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS + "uαεκορτχ036@", _CYRILLIC_TWINS + "иаекортхозба")
_STAND_INS = str.maketrans("013457@$", "oieastas")
_LATIN, _CYRILLIC = "a-zß-öø-ž", "а-џґ"
_TWO_SCRIPTS = f"[{_LATIN}][{_CYRILLIC}α-ω]|[{_CYRILLIC}α-ω][{_LATIN}]|[α-ω][{_CYRILLIC}]"
UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]"
"""A character of the scripts that are written without spaces."""
WORD = re.compile(rf"(?:(?!{UNSPACED})[\w\u0900-\u0963*$@])+")
"""A word of the other scripts. Devanagari's vowel signs are not letters to Python."""
_LETTER = r"(?:[^\W\d_]|[\u0900-\u0963])"
_WORDLIKE = r"[\w'@$\u0900-\u0963]"
_TAGS = "a|b|i|u|s|p|br|em|strong|span|div|li|ul|ol|code|pre|blockquote|img|font|h[1-6]"


class _Plain(dict[int, str]):
    """A `str.translate` table that fills itself, so it holds only the characters met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isspace() or character in "\u2581\u2800":
            plain = " "
        elif unicodedata.category(character) in ("Cc", "Cf", "Cs") or _UNSEEN.match(character):
            plain = ""
        elif styled := _STYLED_LETTER.fullmatch(unicodedata.name(character, "")):
            plain = styled[1].lower()
        else:
            plain = "'" if character in "‘’ʼ" else unicodedata.normalize("NFKC", character).lower()
            plain = plain if len(plain) <= _LONGEST_LIGATURE else character
        self[code] = plain
        return plain


_PLAIN = _Plain()


def _composed(found: re.Match[str]) -> str:
    """Join a letter to its accents, and drop those that no letter has."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFC", found[0]))


def _in_one_script(found: re.Match[str]) -> str:
    """Write a word of two alphabets in the one that it can be, or else mostly is, written in."""
    if not re.search(_TWO_SCRIPTS, word := found[0]):
        return word
    readings = {_LATIN: word.translate(_TO_LATIN), _CYRILLIC: word.translate(_TO_CYRILLIC)}

    def fit(letters: str) -> tuple[int, ...]:
        return tuple(len(re.findall(f"[{letters}]", each)) for each in (readings[letters], word))

    return readings[max(readings, key=fit)]


def _rule(pattern: str, change: str | _Change) -> tuple[str, _Change]:
    return pattern, (lambda _: change) if isinstance(change, str) else change


_RULES = (
    _rule(r"&#?\w{2,8};", lambda found: html.unescape(found[0]).translate(_PLAIN)),
    _rule("(?s).?[\u0300-\u036f\u1161-\u11c2\u3099\u309a]{1,30}", _composed),
    _rule(r"</?(?:b|i|u|s|em|strong|span)>|\[/?[bius]\]|(?<!\w)\*\*+|\*\*+(?!\w)|~~|`", ""),
    _rule(rf"</?(?:{_TAGS})(?: [\w-]{{1,20}}=(?:\"[^\"<>]*\"|'[^'<>]*'))* ?/?>", " "),
    _rule(r"\[/?(?:quote|url|img|code|color|size|spoiler)(?:=[^\] ]{1,200})?\]", " "),
    # Only the address goes: abuse may follow it with no space, or be the "name" after an @.
    _rule(r"(?:https?://|www\.)[!-~]+|(?<!\w)@(?:user|url|anonymized_account)\b|^rt(?= @)", " "),
    _rule(r"(?<![\w@])[@#](?=\w)", ""),
    _rule(rf"(?<={UNSPACED})[ .*_/|+-]{{1,3}}(?={UNSPACED})", ""),
    _rule(
        rf"(?<!{_WORDLIKE}){_WORDLIKE}([ .*_/+~-]){_WORDLIKE}(?:\1{_WORDLIKE})+(?!{_WORDLIKE})",
        lambda found: found[0][::2],
    ),
    _rule(rf"(?<=[{_LATIN}])[013457@$]{{1,2}}(?=[{_LATIN}])", lambda f: f[0].translate(_STAND_INS)),
    _rule(rf"(?<=[{_CYRILLIC}])[036@](?=[{_CYRILLIC}])", lambda f: f[0].translate(_TO_CYRILLIC)),
    _rule(rf"[{_LATIN}]*[{_CYRILLIC}α-ω][{_LATIN}{_CYRILLIC}α-ω]*|[{_LATIN}]+", _in_one_script),
    # A stretched letter in a word was most likely single. Alone it is laughter, as in "kkkk".
    _rule(rf"(?<!{_LETTER})({_LETTER})\1\1+(?!{_LETTER})", lambda found: found[0][:2]),
    _rule(rf"({_LETTER})\1\1+", lambda found: found[1]),
    _rule(r"([^\d ])\1\1+", lambda found: found[0][:2]),
    _rule("  +", " "),
    _rule(r"^ | \Z", ""),
)


@cache
def _compiled_rules() -> list[tuple[re.Pattern[str], _Change]]:
    """Compiling is slow enough to wait for the first text that is not English."""
    return [(re.compile(pattern), change) for pattern, change in _RULES]


def tidy(text: str) -> str:
    """Return the text in lower case, without markup, links or disguise."""
    text = text.translate(_PLAIN)
    for pattern, change in _compiled_rules():
        text = pattern.sub(change, text)
    return text


def tidy_with_origin(text: str) -> tuple[str, Indices]:
    """Return `tidy(text)`, and the index in `text` that each character came from."""
    origin = np.repeat(np.arange(len(text)), [len(_PLAIN[ord(each)]) for each in text])
    text = text.translate(_PLAIN)
    for pattern, change in _compiled_rules():
        kept, done = [], 0
        for found in pattern.finditer(text):
            # What replaces a stretch is spread evenly over it, from its first place to its last.
            places = np.linspace(found.start(), found.end() - 1, len(change(found))).round()
            kept += [origin[done : found.start()], origin[places.astype(np.intp)]]
            done = found.end()
        text, origin = pattern.sub(change, text), np.concatenate([*kept, origin[done:]])
    return text, origin
