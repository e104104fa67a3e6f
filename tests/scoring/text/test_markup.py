import re

import pytest


def words(text):
    return " ".join(re.findall(r"[a-z0-9']+", text))


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("<p>That&#39;s <b>very</b>&nbsp;kind</p>", "that's very kind"),
        (
            "<p>One thing went well</p><p>Another did not</p>",
            "one thing went well. another did not",
        ),
        ("The first line of it<br/>The second line", "the first line of it. the second line"),
        ("won<i>der</i>ful", "wonderful"),
        ("<STRONG>w</STRONG>ell done", "well done"),
        ("<td>left</td><td>right</td>", "left right"),
        ('<span style="color: black; white-space: pre" class="btn btn-trash">hi</span>', "hi"),
        ('<a href="/u/9" rel="nofollow noopener" target=_blank>my page</a>', "my page"),
        ("&#104;&#x65;llo &amp;#39;there&amp;#39;", "hello 'there'"),
        ("fish &amp; chips &lt;3", "fish & chips <3"),
        ("&#104&#105 there", "hi there"),
        ("&lt;p&gt;won&lt;b&gt;der&lt;/b&gt;ful&lt;/p&gt;", "wonderful"),
        ("one &notice; here", "one &notice; here"),
        ("if a < b and c > d", "if a < b and c > d"),
        (
            '<a href="https://a.example/b"><span class="invisible">https://</span>'
            '<span class="ellipsis">a.example/wiki/Stupid_Gi</span>'
            '<span class="invisible">rl</span></a> is a song',
            "is a song",
        ),
    ],
)
def test_html(read, written, seen):
    assert read(written) == seen


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("**bold**, *slanted*, __lined__ and ~~struck~~", "bold, slanted, lined and struck"),
        ("***all*** of _this_ and **_that_**", "all of this and that"),
        ("won**der**ful, won__der__ful, won~~der~~ful", "wonderful, wonderful, wonderful"),
        ("**w**ell, wel`l`, we||l||l", "well, well, well"),
        ("the ||ending|| and >!the twist!<", "the ending and the twist"),
        ("**good****game**", "good game"),
        ("Take the best *n* rows", "take the best n rows"),
        ("# A heading goes here\n* and then an item", "a heading goes here. and then an item"),
        ("see [the guide](https://a.example/b) or [this](/faq)", "see the guide or this"),
        ("[won](https://a.example)derful", "wonderful"),
        ("[b]won[/b]derful [color=#ff0000]red[/color]", "wonderful red"),
        ("[url=https://a.example/b]my page[/url] [img]https://a.example/c.png[/img]", "my page"),
        ('[QUOTE="Sam, post: 12"]It works for me[/QUOTE]Not for me', "it works for me. not for me"),
        ("'''bold''' [[Main Page|front]] [[river]]s", "bold front rivers"),
        ("<@!1234567> <#7654321> <a:party_cat:123456> hi <t:1700000000:R>", "hi"),
        ("<!here> <@U02AB3CDE> see <#C01XY2Z3|general>", "see general"),
        ("<https://a.example/b|the notes>, <https://a.example>", "the notes,"),
        ("don`t and won`t", "don`t and won`t"),
    ],
)
def test_markdown_bbcode_and_chat(read, written, seen):
    assert read(written) == seen


def test_censoring_stars_are_not_emphasis(with_speller):
    step = with_speller[0]
    texts = ["f**k off you c**t", "s*it and f*ck", "m**herf**ker", "ki|| them a||"]
    assert step.apply(texts) == texts
    assert step.apply(["**f*ck off**"]) == ["f*ck off"]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("&agood &lgame&r all", "good game all"),
        ("&1h&2e&al&bl&co", "hello"),
        ("§6won§rder§lful §chit", "wonderful hit"),
        ("&#ff8800warm §x§f§f§0§0§0§0red", "warm red"),
        ("<gold>good</gold> <#00ff00>game <color=red>all</color>", "good game all"),
        ("<gradient:red:blue>welcome</gradient>", "welcome"),
        ("^1go^7od ~r~game~s~ {green}all {FF0000}now", "good game all now"),
        ("|cffff0000good|r game", "good game"),
        ("\x0304,01go\x03od \x02ga\x1fme\x0f", "good game"),
        ("\x1b[1;31mgo\x1b[0mod", "good"),
        ("#FF0000good ^x0F0game @red@all [c/00FF00:now] #facade", "good game all now facade"),
        ("mom&dad, R&D, Q&A and rock&roll", "mom&dad, r&d, q&a and rock&roll"),
    ],
)
def test_colour_codes(read, written, seen):
    assert read(written) == seen


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("🇬 🇴 🇴 🇩", "good"),
        ("🅱️🅰️d", "bad"),
        ("g⭕⭕d", "good"),
        ("🅶🅾🅾🅳 ⓖⓐⓜⓔ ⒜⒧⒧", "good game all"),
        ("me💲💲", "mess"),
        (":regional_indicator_o::regional_indicator_k:", "ok"),
        ("done❗", "done exclamation"),
    ],
)
def test_emoji_letters(read, written, seen):
    assert read(written) == seen


@pytest.mark.parametrize(
    "disguise",
    [
        "<{}>", "</{}>", "<b {}>hi</b>", "<!-- {} -->hi", "he<{}>llo", "&lt;{}&gt;",
        '<img src="a.png" alt="{}">', '<a href="/" title="{}">hi</a>', '<p class="{}">hi</p>',
        '<span data-note="{}">hi</span>', '<i note="{}">hi</i>', "<script>{}</script>",
        '[hi](https://a.example "{}")', "[hi]({})", "![{}](https://a.example/b.png)",
        "[{}]", "[quote={}]hi[/quote]", "[url={}]hi[/url]", "[[{}|hi]]", "{{{{{}}}}}",
        "<@{}>", "<https://a.example|{}>", "```{}\nhi```", "<p {}", "[color={}]hi[/color]",
    ],
)  # fmt: skip
@pytest.mark.parametrize("abuse", ["you stupid idiot", "i will kill you", "go back to the jungle"])
def test_fake_markup_hides_nothing(read, disguise, abuse):
    assert abuse in words(read(disguise.format(abuse)))


@pytest.mark.parametrize(
    "written",
    ["<idiot>", '<b class="idiot">hi</b>', "<:idiot:123>", "id<x>iot", "id<!-- hi -->iot",
     'id<b title="hello">iot', "id<x></x>iot", "```idiot\nhi```"],
)  # fmt: skip
def test_fake_markup_neither_hides_nor_splits_a_word(read, written):
    assert "idiot" in words(read(written)).split()


def test_a_word_keeps_a_first_letter_that_could_be_a_colour(read):
    assert words(read("&dumb &bitch")) == "dumb bitch"


@pytest.mark.parametrize(
    "written",
    [
        "https://a.example/b,word", "(https://a.example/b)word", '"https://a.example/b"word',
        "https://a.example/b...word", "https://a.example!word", "https://a.example/b—word",
        "<b>https://a.example/b</b>word", "[url]https://a.example/b[/url]word",
        "**https://a.example/b**word", "<a href=https://a.example/b>word</a>",
        "www.a.example/b;word", "https://a.example/b_(c)|word", "HTTPS://A.EXAMPLE/B word",
    ],
)  # fmt: skip
def test_a_link_ends_where_it_ends(read, written):
    assert words(read(written)) == "word"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("http://you_are_a_total_moron", "you are a total moron"),
        ("https://go.kill.yourself", "go kill yourself"),
        ("www.youareanidiot.com", "you are an idiot"),
        ("https://a.example/shut-up-bitch", "shut up bitch"),
        ("https://a.example/?q=you+worthless+loser", "you worthless loser"),
        ("https://a.example/i%20will%20hurt%20you", "i will hurt you"),
        ("https://a.example/you/stupid/cow", "you stupid cow"),
        ("https://a.example/gays-must-die", "gays must die"),
        ("https://a.example/StupidBitch", "stupid bitch"),
        ("https://a.example/#fuckyou", "fuck"),
        ("http://we-hate-immigrants.example", "we hate immigrants"),
        ("https://a.example/page.Idiot", "idiot"),
        ("https://a.example/screw you", "screw you"),
        ("you.stupid.cow@mail.example", "you stupid cow"),
        ("http://asshole.com", "asshole"),
        ('<a href="https://fuck.off">hello there</a>', "fuck off"),
        ("awww.stupid.idiot", "stupid"),
    ],
)
def test_abuse_dressed_as_a_link_is_read(read, written, said):
    assert said in words(read(written))


@pytest.mark.parametrize(
    "link",
    [
        "https://a.example/wiki/Dumb_and_Dumber", "en.wikipedia.org/wiki/Idiot_(album)",
        "https://a.example/docs/kill-a-worker#hell", "https://youtu.be/xFuCk9aSs0Q?t=10",
        "https://www.dickssportinggoods.com/shoes", "https://a.example/2024/two-die-in-fire",
        "https://a.example/q/12/how-do-you-kill-a-thread", "https://linux.die.net/man/1/kill",
        "https://a.example/map/@51.5,-0.1,12z", "https://a.example/u/sam/trash?id=a55&b=2",
        "dick.turner@mail.example", "tomas@shop.example",
    ],
)  # fmt: skip
def test_an_ordinary_address_is_not_read(read, link):
    assert read(f"see {link} today") == "see today"
