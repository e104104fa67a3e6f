"""HTML, and the tags that Slack, Discord, Telegram and games write in angle brackets.

A parser would take "<i will kill you>" for a tag and drop it, so a tag is only one here if its
name is known and its attributes are well formed. No pattern reads past the next "<", which
keeps each of them linear in the length of the text.
"""

import re
from functools import lru_cache
from html import unescape
from html.entities import html5

from comity.scoring.text.draft import Draft
from comity.scoring.text.markup.page import Page

_BLOCKS = """p div br hr li ul ol dl dt dd h[1-6] blockquote pre table thead tbody tfoot tr caption
    details summary section article aside header footer nav main figure figcaption center html head
    body title script style form newline o:p"""
_CELLS = "td th"
_INLINE = """a b i u s q em strong span font img code tt kbd samp var sub sup small big mark del ins
    strike abbr cite dfn time wbr bdi bdo ruby rt rp label button input video audio source picture
    iframe meta link nowiki ref spoiler tg-spoiler tg-emoji mx-reply bold italic underlined reset
    strikethrough obfuscated rainbow gradient col colou?r size hover click noparse black white
    gold yellow (?:dark_|light_)?(?:blue|green|aqua|red|purple|gr[ae]y) #[0-9a-f]{3,8}"""
_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]*+)"""
_FLAGS = "controls|disabled|checked|hidden|open|expandable|allowfullscreen|autoplay|loop|muted"
# A game's tags have arguments, as in <color=red> and <gradient:red:blue>.
_ATTRIBUTES = rf"(?:[=:]{_VALUE})?+(?:\s++(?:[\w:.-]++\s*+=\s*+{_VALUE}|{_FLAGS}))*+"


def _tag(names: str) -> re.Pattern[str]:
    return re.compile(
        rf"</?+(?=[A-Za-z#])(?i:{'|'.join(names.split())})(?![\w-])({_ATTRIBUTES})\s*+/?>"
    )


_TAGS = ((_tag(_INLINE), ""), (_tag(_BLOCKS), "\n\n"), (_tag(_CELLS), " "))
_COMMENT = re.compile(r"<!--((?:[^<-]++|-(?!->))*+)-->")
_UNKNOWN_TAG_IN_WORD = re.compile(r"<(?<=[^\W\d]<)/?+([^\W\d][^<>]*+)>(?=[^\W\d]|<)")
_UNKNOWN_CLOSING_TAG = re.compile(r"</([\w-]++)>")
_PROSE_ATTRIBUTE = re.compile(rf"\s(?i:alt|title|aria-label|placeholder)\s*+=\s*+({_VALUE})")
_ATTRIBUTE_NAME = re.compile(
    r"\s(?i:class|id|style|href|src|rel|target|name|value|type|colou?r|face|lang|data-\w{1,8})="
)
_LINK_SEAM = re.compile(r'</span><span class="(?:ellipsis|invisible|)">')
_MENTION = re.compile(
    r"<(?:[@#][!&]?\d++|t:\d++(?::\w)?|!(?:here|channel|everyone)|a?:(\w++):\d++"
    r"|[@#][A-Z](?=[A-Z]{0,2}\d)[A-Z\d]{4,12}+)>"
)
# Slack's labelled mentions and links. By now the link itself is a space.
_LABELLED = re.compile(r"<(?: (?=[|>])|[@#][A-Z]\d[A-Z\d]{4,11}+)\|?+([^<>]*+)>")
_ENTITY = re.compile(r"&(?:amp;)*+(?:#\d{1,7}+;?|#[xX][0-9a-fA-F]{1,6}+;|[A-Za-z]\w{1,31}+;)|&amp;")


def join_shortened_links(page: Page) -> None:
    """Undo Mastodon's cutting of a link into three spans, so that it is seen as one link."""
    page.visible.replace(_LINK_SEAM, "")


def remove_tags(page: Page) -> None:
    visible, attributes = page.visible, page.visible.empty_copy()
    if ">" not in visible.text:
        return
    visible.extract(_COMMENT, "", page.prose)
    visible.extract(_MENTION, " ", page.values)
    visible.unwrap(_LABELLED)
    for pattern, replacement in _TAGS:
        visible.extract(pattern, replacement, attributes)
    visible.extract(_UNKNOWN_TAG_IN_WORD, "", page.prose)
    visible.extract(_UNKNOWN_CLOSING_TAG, "", page.prose)
    attributes.extract(_PROSE_ATTRIBUTE, "", page.prose)
    attributes.replace(_ATTRIBUTE_NAME, "\n")
    _decode(attributes)
    _decode(page.prose)
    page.values.append(attributes)


@lru_cache(maxsize=4096)
def _character(entity: str) -> str:
    name = entity[1:].replace("amp;", "") or "amp;"
    # `unescape` alone would read the start of an unknown name, as in "&notice;".
    return unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity)


def decode_entities(page: Page) -> None:
    """Decode entities, and remove the tags of HTML that was escaped whole, as Reddit sends it."""
    escaped_tags = "&lt;/" in page.visible.text
    _decode(page.visible)
    if escaped_tags:
        remove_tags(page)


def _decode(draft: Draft) -> None:
    """Decode entities, even those that were escaped twice, as in "&amp;#39;"."""
    draft.replace(_ENTITY, lambda entity: _character(entity[0]))
