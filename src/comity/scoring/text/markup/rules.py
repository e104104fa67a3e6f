"""The rules for markup, in order, and which texts each one needs to see."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from comity.scoring.text.batch import Batch, membership
from comity.scoring.text.draft import Draft
from comity.scoring.text.markup import colours, emoji_letters, html, links, markdown
from comity.scoring.text.markup.hidden import HiddenTextFilter
from comity.scoring.text.markup.page import Page
from comity.scoring.text.words import WordModel


class _Rule(NamedTuple):
    trigger: str
    """What a text must hold for the rule to apply."""
    apply: Callable[[Page], None]
    hint: re.Pattern[str] | None = None
    """A further test, where the trigger is common in plain text."""


def _delete(trigger: str, pattern: re.Pattern[str]) -> _Rule:
    return _Rule(trigger, lambda page: page.visible.replace(pattern, ""), pattern)


def _unwrap(trigger: str, pattern: re.Pattern[str]) -> _Rule:
    return _Rule(trigger, lambda page: page.visible.unwrap(pattern), pattern)


_LINE_BREAK = re.compile(r"\n\s*+")
_NOT_ASCII = ""
# Links go before the markup around them, which shows where they end. Entities are decoded after
# tags, since a lone "&lt;b&gt;" is there to be seen.
_RULES = (
    _delete("\x1b", colours.TERMINAL),
    *(_delete(code, colours.IRC) for code in "\x03\x04\x1d\x1e\x1f"),
    _Rule("<", html.join_shortened_links),
    _Rule("/", links.remove_links, links.HINT),
    _Rule("www.", links.remove_www_links),
    _Rule("@", links.remove_email_addresses, links.EMAIL_HINT),
    _Rule("<", html.remove_tags),
    _Rule("&", html.decode_entities, re.compile(r"&(?:#|\w++;)")),
    _unwrap("[", colours.TERRARIA),
    _Rule("[", markdown.remove_brackets),
    _Rule("&", colours.remove_minecraft_codes, re.compile(r"&[#\w]")),
    _Rule("§", colours.remove_minecraft_codes),
    _delete("^", colours.QUAKE),
    _delete("{", colours.SOURCE),
    _delete("#", colours.HEXADECIMAL),
    _delete("@", colours.RUNESCAPE),
    _delete("|", colours.WARCRAFT),
    _unwrap("|", markdown.SPOILER),
    _unwrap("<", markdown.REDDIT_SPOILER),
    _delete("~", colours.GTA),
    _delete("~", markdown.STRIKETHROUGH),
    _unwrap("`", markdown.CODE),
    _delete("''", markdown.WIKI_EMPHASIS),
    _Rule("_", markdown.remove_underscores, markdown.UNDERSCORE_HINT),
    _Rule("*", markdown.remove_stars),
    _delete("#", markdown.HEADING_OR_HASHTAG),
    _delete("\\", markdown.ESCAPE),
    _Rule(_NOT_ASCII, emoji_letters.spell_out, emoji_letters.SYMBOL),
)
_HINTS = {
    rule.trigger[:1]: {other.hint for other in _RULES if other.trigger == rule.trigger}
    for rule in _RULES
}
_is_trigger = membership("".join(rule.trigger for rule in _RULES if len(rule.trigger) == 1))


def rows_with_markup(texts: Sequence[str]) -> set[int]:
    """Return the rows that some rule may change."""
    batch, rows = Batch(texts), set()
    not_ascii = [row for row, text in enumerate(texts) if not text.isascii()]
    starts = _is_trigger(batch.data) | batch.starts_of("www.") | batch.starts_of("''")
    by_start = batch.rows_by_character(starts)
    by_start["§"] = [row for row in not_ascii if "§" in texts[row]]
    by_start[_NOT_ASCII] = [row for row in not_ascii if emoji_letters.may_hold(texts[row])]
    for start, found in by_start.items():
        for hint in _HINTS[start]:
            rows.update([row for row in found if hint.search(texts[row])] if hint else found)
    return rows


def remove_markup(draft: Draft, words: WordModel, searches: int) -> None:
    """Leave what a reader sees, followed by whatever is worth reading in the markup itself."""
    page = Page(words, draft, draft.empty_copy(), draft.empty_copy(), draft.empty_copy())
    for trigger, apply, _ in _RULES:
        if trigger in draft.text:
            apply(page)
    if page.links.text or page.values.text:
        HiddenTextFilter(words, searches).apply(page)
    for hidden in (page.prose, page.values, page.links):
        if hidden.text.strip():
            hidden.replace(_LINE_BREAK, "\n\n")
            draft.append(hidden)
