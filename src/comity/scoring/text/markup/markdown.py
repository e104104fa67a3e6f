"""Markdown in its chat dialects, BBCode and wiki markup.

CommonMark would take the stars of "f**k you, you c**t" for emphasis, and knows nothing of
spoilers, so these rules ask more of a pair of marks than it does.
"""

import re

from comity.scoring.text.markup.page import Page

_LABEL = r"[^\[\]]*+"
# By now an address is a space. What is left may be a relative address, and a title.
_TARGET = r"""\]\((?:[/#][^\s()\[]*+| )\s*+(?:"[^"\[]*+"|'[^'\[]*+')?\)"""
_LINK_OPENING = re.compile(rf"!?\[(?={_LABEL}{_TARGET})")
_LINK_TITLE = re.compile(r"""(?<=\]\( )\s*+("[^"\[]*+"|'[^'\[]*+')(?=\))""")
_LINK_TARGET = re.compile(r"\]\(([/#][^\s()\[]*+| )\)")
_WIKI_TARGET = re.compile(r"\[\[([^\[\]|]*+)\|(?=[^\[\]]++\]\])")
_WIKI_BRACKETS = re.compile(r"\[\[|\]\]")
WIKI_EMPHASIS = re.compile(r"''+")


def _bbcode(names: str) -> re.Pattern[str]:
    arguments = r"""(?:=[^\[\]]*+|(?: \w++=(?:"[^"\[\]]*+"|[^\s\[\]]*+))*+)"""
    return re.compile(rf"\[/?(?i:{'|'.join(names.split())})({arguments})\]")


_BBCODE_INLINE = _bbcode(
    r"""b i u s strike sub sup colou?r size font url email img spoiler ispoiler highlight icode user
    mention media youtube attach noparse - [0-9a-f]{6} #[0-9a-f]{6}"""
)
_BBCODE_BLOCK = _bbcode(r"quote code list \* li ul ol center left right indent table tr td hr h\d")


def _emphasis(marks: str) -> re.Pattern[str]:
    """Match a pair of marks around whole words, which may have a censoring star inside."""
    mark, pair = re.escape(marks[0]), re.escape(marks)
    inside = rf"(?:[^\n{mark}]++|(?<=\w){mark}++(?=\w))++"
    return re.compile(
        rf"{pair}(?<![^\W_]{pair})(?<!{mark}{pair})(?![\s.])({inside})(?<!\s){pair}(?![^\W_]|{mark})"
    )


_EMPHASIS = {mark: [_emphasis(mark * count) for count in (3, 2, 1)] for mark in "*_"}
_MARKED_INSIDE_WORD = re.compile(
    r"(?<![\w*])[A-Za-z]*+(?:(\*{1,3}|_{1,3})[A-Za-z]++\1[A-Za-z]*+|\*{4}[A-Za-z]++)++(?![\w*])"
)
_TOUCHING_BOLD = re.compile(
    r"\*\*\*\*(?<=[A-Za-z]{3}....)(?=[A-Za-z]{3,}+\*\*)"
)  # "**one****two**".
_MARKED_LETTERS = {mark: re.compile(rf"[{mark}](?:[A-Za-z]++[{mark}]|\*{{3}})") for mark in "*_"}
UNDERSCORE_HINT = re.compile(r"_(?:(?<![^\W_]_)|[A-Za-z]++_)")
_NO_MARKS = str.maketrans("", "", "*_")
SPOILER = re.compile(r"\|\|(?!(?<=\w\|\|)\s)([^|]*+)\|\|")  # Not the bars of "ki|| them a||".
REDDIT_SPOILER = re.compile(r">!((?:[^<>!]|!(?!<))*+)!<")
STRIKETHROUGH = re.compile(r"~~+")
CODE = re.compile(r"`(?!(?<=\w`)(?:s|t|m|d|re|ve|ll)\b)([^`\n]*+)`")  # Not "don`t".
ESCAPE = re.compile(r"\\(?=[*_~|#>`\[\]()!.-])")
_BULLET = re.compile(r"\*(?<![^\n]\*)\**+ ")
HEADING_OR_HASHTAG = re.compile(r"#(?:(?<![^\n]#)#*+ |(?<![\w#&@$%*]#)(?=[A-Za-z]\w\w))")
_LETTER_SHORTCODE = re.compile(r":regional_indicator_([a-z]):")


def remove_brackets(page: Page) -> None:
    visible = page.visible
    if "](" in visible.text:
        visible.replace(_LINK_OPENING, "")
        visible.extract(_LINK_TITLE, "", page.prose)
        visible.extract(_LINK_TARGET, "", page.links)
    if "[[" in visible.text:
        visible.extract(_WIKI_TARGET, "", page.values)
        visible.replace(_WIKI_BRACKETS, "")
    visible.extract(_BBCODE_INLINE, "", page.values)
    visible.extract(_BBCODE_BLOCK, "\n\n", page.values)


def remove_stars(page: Page) -> None:
    page.visible.replace(_TOUCHING_BOLD, r"** **")
    _remove_emphasis(page, "*")
    page.visible.replace(_BULLET, "")


def remove_underscores(page: Page) -> None:
    page.visible.unwrap(_LETTER_SHORTCODE)
    _remove_emphasis(page, "_")


def _remove_emphasis(page: Page, mark: str) -> None:
    def joined_if_word(marked: re.Match[str]) -> str:
        word = marked[0].translate(_NO_MARKS)
        words = page.words.known if len(word) > 5 else page.words.disguised
        return word if len(word) > 2 and word.lower() in words else marked[0]

    if page.visible.text.count(mark) > 1:
        if _MARKED_LETTERS[mark].search(page.visible.text):
            page.visible.replace(_MARKED_INSIDE_WORD, joined_if_word)
        for pattern in _EMPHASIS[mark]:
            page.visible.unwrap(pattern)
