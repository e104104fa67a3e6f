"""What exports usually call their fields. Each name is written as `bare` gives it."""

import re
from functools import lru_cache


def plain(name: object) -> str:
    """Return a column's name as it is matched: without case, padding or choice of separator."""
    return re.sub(r"[\s_-]+", "_", str(name).strip("\ufeff").strip().casefold())


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """Return a name so that `full_text`, `fullText` and `Full text` are equal."""
    return plain(name).replace("_", "")


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


TEXT = _names(
    "fulltext text commenttext commentbody tweettext body content message comment tweet post "
    "review sentence comments"
)
RARER_TEXT = _names(
    "textoriginal textdisplay raw cooked rawmessage bodymarkdown contents selftext msg com caption "
    "utterance messagetext messagebody messagecontent commentcontent reviewtext reviewbody "
    "posttext textcontent rawcontent plaintext bodytext textbody chatmessage"
)
"""These hold the text only where none of the above does."""
INNER_TEXT = _names("value parts runs rendered markdown simpletext")
"""These hold the text only inside a text or a thread, as in `conversations.value`."""
TEXT_LISTS = _names("texts messages comments tweets posts reviews sentences utterances messagelist")
"""Lists whose items are texts in their own right."""
PIECES = _names("text content body message parts runs fragments segments spans elements richtext")
"""Lists whose items are the pieces of one text."""
DIALOGUES = _names("conversation conversations turns dialog dialogue")
THREADS = DIALOGUES + _names("replies children answers comments messages")
"""What a row may hold beside its own text, and is judged by too."""
EXCHANGE = _names(
    "prompt completion response continuation instruction input output chosen rejected"
)
"""The parts of one training example, where it has no other text. All of them count."""
HEADLINES = {"selftext": "title"}
"""A text that is often left empty, and the field beside it that counts too."""
PAGES = _names("items results records children hits edges")
"""Lists that hold the records in each page of an API's answers."""
WRAPPERS = _names("data items results records rows lines")
"""Lists that say nothing of what is in them."""
CONTEXT = _names(
    "author user users account accounts sender participants profile parent root replyto inreplyto "
    "replytomessage reference referencedmessage quote quoted quotedstatus quotedtweet includes "
    "included entities extendedentities textentities hashtags tags attachment attachments embed "
    "embeds card media poll reactions error errors warnings meta metadata highlightresult"
)
"""Text under these is about a comment, or is someone else's."""
BETTER_COPY = {
    "textdisplay": "textoriginal",
    "cooked": "raw",
    "text": "fulltext",
    "message": "rawmessage",
    "body": "bodymarkdown",
}
"""A field that is another one as HTML or cut short, and that other one."""
