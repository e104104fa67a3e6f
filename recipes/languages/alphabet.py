"""The one-byte alphabet in which the language table spells its words."""

import string
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii

from comity.scoring.text import language_words as spelt
from comity.scoring.text.folding import fold
from recipes.languages.sources import LISTS, Vocabulary, top

Shares = dict[bytes, float]
"""The share of a language's running text that each spelling makes up."""

_CODE_POINTS = 0x20000
"""Later ones are read as the last of these, which is no letter."""
# For each kind of unspaced letter: how its Unicode names start, and the odds that one adds.
_UNSPACED = {
    "CHINESE SPEECH": 40,
    "CJK UNIFIED": 15,
    "HIRAGANA": 25,
    "KATAKANA": 12,
    "HANGUL SYLLABLE": 28,
    "HANGUL": 12,
    "THAI": 10,
}
_LIKE_THAI = ("LAO", "KHMER", "MYANMAR", "TIBETAN")
_SPACED_LETTER_ODDS, _TWIN_ODDS = 20, 2
_SPELT_OUT = ("LATIN", "CYRILLIC", "GREEK", "ARABIC", "DEVANAGARI")
_OPTIONAL_MARKS = ("COMBINING", "ARABIC", "HEBREW", "VARIATION", "MONGOLIAN")
_OTHER = "OTHER LETTER"


class Alphabet:
    """Tables by code point, as `comity.scoring.text.language_table` describes them."""

    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        letter_of = [_letter(chr(code)) for code in range(_CODE_POINTS)]
        # The first column stands for the languages that the table lacks.
        shares = [dict.fromkeys([_OTHER, "THAI", *LISTS["unlisted_letters"]], 1.0)]
        shares += [_letter_shares(words, letter_of) for words in vocabularies]
        highest = {letter: 0.0 for each in shares for letter in each}
        highest = {letter: max(each.get(letter, 0) for each in shares) for letter in highest}
        marked = [letter for letter in top(highest, 500) if len(letter) > 1 or not letter.isascii()]
        self.letter_shares = np.array([[each.get(one, 0) for each in shares] for one in marked])
        number = {letter: row for row, letter in enumerate(marked, 1)}
        self.letters = np.array([number.get(letter, 0) for letter in letter_of], np.uint16)

        plain = dict.fromkeys([*string.ascii_lowercase, *(_plain(each) for each in marked)])
        spaced = [letter for letter in plain if len(letter) == 1]
        byte_of = dict(
            zip(spaced, range(spelt.FIRST_LATIN, spelt.FIRST_UNSPACED - 1), strict=False)
        )
        byte_of |= {kind: byte for byte, kind in enumerate(_UNSPACED, spelt.FIRST_UNSPACED)}
        byte_of |= {" ": spelt.SPACE, "": spelt.INVISIBLE, "0": spelt.DIGIT}
        other = spelt.FIRST_UNSPACED - 1
        self.spelling = np.array([byte_of.get(_plain(each), other) for each in letter_of], np.uint8)
        self.look_alikes = self.spelling.copy()
        for code in range(0x370, 0x590):  # Greek, Cyrillic and Armenian.
            if (shape := fold(chr(code)).lower()).isalpha() and len(shape) == 1:
                self.look_alikes[code] = byte_of[shape.decode()]
        self.letter_odds = np.full(256, _SPACED_LETTER_ODDS, np.uint8)
        self.letter_odds[[byte_of[kind] for kind in _UNSPACED]] = list(_UNSPACED.values())
        self.letter_odds[[byte_of[twin] for twin in LISTS["twins"] if twin in byte_of]] = _TWIN_ODDS

    def word_shares(self, vocabulary: Vocabulary) -> Shares:
        """Spell a vocabulary, less the words that would not be told apart in this alphabet."""
        words = spelt.split_words(list(vocabulary), self.spelling)
        weights = np.repeat(list(vocabulary.values()), np.diff([*words.firsts, len(words.starts)]))
        spelling = words.spelling.tobytes()
        shares: Shares = defaultdict(float)
        for start, length, weight in zip(
            words.starts.tolist(), words.lengths.tolist(), weights.tolist(), strict=True
        ):
            word = spelling[start : start + length]
            distinct = length <= spelt.LONGEST_WORD and max(word) < spelt.FIRST_UNSPACED - 1
            if distinct and word[0] != spelt.TEXT_START:
                shares[word] += weight
        return dict(shares)


def _letter(character: str) -> str:
    """Return a lower-case letter or a kind of letter; else "0", a space, or "" if it is unseen."""
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character in LISTS["faces"]:
        return " "
    optional = category[0] == "M" and (name.startswith(_OPTIONAL_MARKS) or "NUKTA" in name)
    if optional or category == "Cf" or name.endswith(("FILLER", "TATWEEL")):
        return ""
    if category == "Nd" or character == "$":
        return "0"
    letter = unicodedata.normalize("NFKC", character).casefold()[0]
    category, name = unicodedata.category(letter), unicodedata.name(letter, "")
    if category[0] not in "LM" or category == "Lm":
        return " "
    if name.startswith(_SPELT_OUT):
        return letter
    if letter in LISTS["chinese_speech"]:
        return "CHINESE SPEECH"
    if name.startswith(_LIKE_THAI):
        return "THAI"
    return next((kind for kind in _UNSPACED if name.startswith(kind)), _OTHER)


def _plain(letter: str) -> str:
    """Return a letter without its accents, which people often leave out."""
    if len(letter) != 1:
        return letter
    if unicodedata.name(letter).startswith("LATIN"):
        return next(filter(str.isalpha, anyascii(letter).lower()), " ")
    return unicodedata.normalize("NFD", letter)[0]


def _letter_shares(vocabulary: Vocabulary, letter_of: Sequence[str]) -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for word, share in vocabulary.items():
        for character in word:
            counts[letter_of[min(ord(character), _CODE_POINTS - 1)]] += share
    total = sum(counts.values())
    return {letter: count / total for letter, count in counts.items() if letter not in (*" 0", "")}
