"""Finding links and email addresses, and where they end."""

import re
import string
from collections.abc import Iterator

from comity.scoring.text.draft import Edit
from comity.scoring.text.markup.page import Page

# A comma or a run of dots before a letter ends a link, as does a bracket that it did not open.
_PATH = (
    r"(?:[/?#](?:[\w/?#%&=+~@:$-]++|\([\w%,.+-]*+\)|[.'](?=[\w/])|[,;](?![A-Za-z]++(?![=\w%&-]))"
    r"(?=[\w%-])|!(?=[\d/]))*+)?"
)
_HOST = r"[\w@:-]++(?:\.[\w@:-]++)*+"
_WITH_SCHEME = re.compile(rf"[Hhf](?i:ttps?|tp)://(?:www\.)?({_HOST}{_PATH})")
_WITH_WWW = re.compile(rf"w(?<![\w.].)ww\.([\w-]++\.{_HOST}{_PATH})")
DOMAINS = "com|org|net|edu|gov|io|co|uk|de|be|ly|gg|tv|me|dev|app|info|example"
HINT = re.compile(r"/(?:/|(?<=\.\w\w/)|(?<=\.\w{3}/)|(?<=\.info/)|(?<=\.example/))")
"""Finds a slash that may belong to a link, much faster than the patterns for links do."""
_BARE = re.compile(rf"(?<![\w.@-])((?:[\w-]++\.)++(?:{DOMAINS})(?=/){_PATH})")
EMAIL_HINT = re.compile(rf"@[\w-]{{3,}}+(?:\.(?!(?:{DOMAINS})\b)[\w-]++)*+\.\w")
_EMAIL = re.compile(rf"(?<![\w.+-])([\w.+-]{{3,}}+@(?=[\w-]{{3}})(?:[\w-]++\.)++(?:{DOMAINS})\b)")
# A word at the very end of a link, with what follows it if that could finish a phrase.
_LAST_WORD = re.compile(r"[./#?=_-]([A-Za-z]{3,12}+)(?=( (?i:you|your|yourself|u|off)\b)|[\s!]|$)")


def remove_links(page: Page) -> None:
    if "://" in page.visible.text:
        page.visible.edit(_spaces_before_abuse(page))
        page.visible.extract(_WITH_SCHEME, " ", page.links)
    if HINT.search(page.visible.text):
        page.visible.extract(_BARE, " ", page.links)


def remove_www_links(page: Page) -> None:
    page.visible.extract(_WITH_WWW, " ", page.links)


def remove_email_addresses(page: Page) -> None:
    if EMAIL_HINT.search(page.visible.text):
        page.visible.extract(_EMAIL, " ", page.links)


def _spaces_before_abuse(page: Page) -> Iterator[Edit]:
    """Part a link from abuse that was typed straight after it, as in ".../page.Idiot"."""
    text = page.visible.text
    for link in _WITH_SCHEME.finditer(text):
        start = link.start() + len(link[0].rstrip(string.ascii_letters)) - 1
        last = _LAST_WORD.match(text, start)
        abusive = last is not None and last[1].lower() in page.words.abusive
        if last and abusive and (last[2] or (text[start] == "." and "/" in link[1])):
            yield start, start + 1, " "
