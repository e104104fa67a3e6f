"""The colour and style codes of games, IRC and terminals."""

import re

from comity.scoring.text.markup.page import Page

TERMINAL = re.compile(r"\x1b\[[\d;]*+m")
IRC = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|\x04(?:[0-9A-Fa-f]{6})?|[\x1d-\x1f]")
QUAKE = re.compile(r"\^(?:\d|x[0-9A-Fa-f]{3}|(?:#[0-9A-Fa-f]{3,6}|reset);)")
HEXADECIMAL = re.compile(r"#(?=[A-Fa-f]{0,5}\d|[A-F]{6})[0-9A-Fa-f]{6}")  # Not "#facade".
RUNESCAPE = re.compile(r"@(?:red|gre|blu|yel|cya|mag|whi|bla|ora|ran|lre|dre|dbl)@")
TERRARIA = re.compile(r"\[c/[0-9A-Fa-f]{6}:([^\[\]]*+)\]")
GTA = re.compile(r"~[rgbyopcmuwsh]~(?!\w~\w~|\w\b)")  # Not the letters of "s~h~i~t".
WARCRAFT = re.compile(r"\|(?:c[0-9A-Fa-f]{8}|r\b)")
SOURCE = re.compile(
    r"\{(?i:#?[0-9a-f]{6}|default|normal|teamcolor|white|gr[ae]y|yellow|orange|gold|olive|lime"
    r"|(?:dark|light)?(?:red|green|blue)|purple)\}"
)
# Minecraft's codes are a sign and one character, which may be the first letter of a word.
_MINECRAFT_PLAIN = re.compile(
    r"[&§](?:#[0-9A-Fa-f]{6}|\d|(?i:[a-fk-orx])(?![A-Za-z]{2})(?<!\b[A-Z]&[A-Z]))"
)
_MINECRAFT_BEFORE_LETTERS = re.compile(r"[&§](?i:[a-fk-or])(?=([A-Za-z]{2,20}))")
_LETTERS = "".join(filter(str.isalpha, map(chr, range(128))))


def remove_minecraft_codes(page: Page) -> None:
    """Remove codes, but leave "mom&dad" and "&dumb" their letters."""
    chances = page.words.disguised

    def code_or_letter(code: re.Match[str]) -> str:
        rest = code[1].lower()
        with_letter = chances.get(code[0][1].lower() + rest)
        if with_letter is None or with_letter < chances.get(rest, with_letter):
            return ""
        before = code.string[max(code.start() - 12, 0) : code.start()]
        start = before[len(before.rstrip(_LETTERS)) :].lower()
        return "" if start and start + rest in chances else code[0]

    page.visible.replace(_MINECRAFT_PLAIN, "")
    page.visible.replace(_MINECRAFT_BEFORE_LETTERS, code_or_letter)
