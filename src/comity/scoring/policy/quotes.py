"""Finding the replies that a comment quotes."""

import re

_QUOTED_LINE = re.compile(
    r"""(?: ^ | [\r\x85\u2028\u2029] | <br[ ]?/?> | <p(?:[ ][^<>]*+)?> )
    (?: [ \t\ufeff] | <span[^<>]*+> ){0,4}+
    ( (?:>|&gt;|＞)++
      (?! [:;=_\d<!] | [.-](?:<|&lt;|>) )  # Not a face, sum, link or spoiler: >:( >50% >>123 >!x!<
      (?: (?!<br\b|</p>) [^\n\r\x85\u2028\u2029] )*+ )""",
    re.MULTILINE | re.VERBOSE,
)
_TAGS = (
    re.compile(r"\[(/?)quote(?:[=: ][^\]\n]{0,300})?\]", re.IGNORECASE),
    re.compile(r"<(/?)blockquote(?:\s[^<>]{0,1000})?>", re.IGNORECASE),
)


def find_quotes(text: str) -> list[tuple[int, int]]:
    """Return the (start, end) of `>` lines, BBCode quotes and block quotes. They may overlap.

    A tag that is never closed quotes nothing, or it would hide the rest of the comment.
    """
    found = []
    if ">" in text or "&gt;" in text or "＞" in text:
        found += [line.span(1) for line in _QUOTED_LINE.finditer(text)]
    for pattern in _TAGS if "/" in text else ():
        opened: list[int] = []
        closed: list[tuple[int, int]] = []
        for tag in pattern.finditer(text):
            if not tag[1]:
                opened.append(tag.start())
            elif opened:
                closed.append((opened.pop(), tag.end()))
        found += closed
    return found
