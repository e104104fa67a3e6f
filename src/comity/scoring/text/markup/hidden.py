"""Telling an ordinary address or attribute from abuse that is dressed as one."""

import re
import string

from comity.scoring.text.markup.links import DOMAINS
from comity.scoring.text.markup.page import Page
from comity.scoring.text.word_lists import SECOND_PERSON
from comity.scoring.text.words import WordModel

_LINE = re.compile(r"[^\n]+")
_SEGMENT = re.compile(r"[^/?#&=]+")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_AS_WORDS = str.maketrans(
    string.ascii_uppercase + "0134578" + "269" + string.punctuation,
    string.ascii_lowercase + "oieastb" + "zgg" + " " * len(string.punctuation),
)
_SEPARATORS = str.maketrans(dict.fromkeys("-_.+/?#&=:@\"'", " "))
_JOINED_ENDING = re.compile(r"(?<=[a-z]{4})(?=(?:you|yourself|off)\b)")  # Lexicons list "thankyou".
_SENTENCE_WORDS = frozenset(["i", "is", "are", "all", "off", "up", "should", "must", "go"])
_HEADLINE_WORDS = frozenset(["how", "why", "what", "when", "can", "do"])
_COMMON = -6.0  # The log-probability of words such as "the" and "all", which only prose has.


class HiddenTextFilter:
    """Blanks out the addresses and values of one page, except for those worth reading."""

    def __init__(self, words: WordModel, searches: int) -> None:
        self._words, self._searches = words, searches

    def apply(self, page: Page) -> None:
        page.links.replace(_ESCAPE, "+")
        page.links.replace(_LINE, lambda link: self._link(link[0]))
        page.values.replace(_LINE, lambda value: self._value(value[0]))

    def _value(self, value: str) -> str:
        words = self._words_of(value)
        used = self._words.used
        prose = value.count(" ") > 1 and any(used.get(word, _COMMON) > _COMMON for word in words)
        abusive = bool(words) and self._words.abusive.issuperset(words)
        return value.translate(_SEPARATORS) if prose or abusive or self._says_abuse(words) else ""

    def _link(self, link: str) -> str:
        """Return the host or the parts of the path that say something, else all or nothing."""
        words = self._words_of(link)
        if self._words.telling.isdisjoint(words):
            return ""
        read = _SEGMENT.sub(self._segment, link).translate(_SEPARATORS)
        if read.strip():
            return read
        addressed = not SECOND_PERSON.isdisjoint(set(words) - {"u"})
        abusive = not self._words.abusive.isdisjoint(words)
        spelt_out = addressed and abusive and len(words) - link.count("/") <= 3
        return link.translate(_SEPARATORS) if spelt_out else ""

    def _segment(self, segment: re.Match[str]) -> str:
        written = segment[0]
        words = self._words_of(written)
        if segment.start() == 0:  # Few real hosts are named with nothing but abuse.
            name = [word for word in words if word not in DOMAINS.split("|")]
            read = self._says_abuse(words) or (bool(name) and self._words.abusive.issuperset(name))
        elif written[0].isupper() and "_" in written:  # The title of a book or a song.
            read = not SECOND_PERSON.isdisjoint(words) and self._says_abuse(words)
        else:
            read = self._says_abuse(words)
        return written if read else " " * len(written)

    def _says_abuse(self, words: list[str]) -> bool:
        """Say whether words make a remark, rather than name a subject such as "the idiot"."""
        if len(words) < 2:
            return False
        abusive = sum(word in self._words.abusive for word in words)
        if abusive > 1 and 2 * abusive >= len(words):
            return True
        if words[0] in _HEADLINE_WORDS or len(words) > 10:
            return abusive > 1 and not SECOND_PERSON.isdisjoint(words)
        if not SECOND_PERSON.isdisjoint(words):
            return abusive > 0 or ("u" not in words and all(w in self._words.used for w in words))
        return abusive > 0 and not _SENTENCE_WORDS.isdisjoint(words)

    def _words_of(self, written: str) -> list[str]:
        words = _JOINED_ENDING.sub(" ", written.translate(_AS_WORDS)).split()
        if self._searches <= 0:
            return words
        split = []
        for word in words:
            if 6 <= len(word) <= 64 and word not in self._words.known and self._searches > 0:
                self._searches -= 1
                word = self._words.split_if_telling(word)
            split += word.split()
        return split
