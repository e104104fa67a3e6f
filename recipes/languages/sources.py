"""The vocabulary of each language in the language table."""

import heapq
import re
import tomllib
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pandas as pd
import wordfreq
from anyascii import anyascii

Vocabulary = dict[str, float]
"""Each word's share of running text."""

LISTS = tomllib.loads(Path(__file__).with_name("lists.toml").read_text("utf-8"))
# How many words each language brings. One with a script of its own needs few, or none.
NAMED = dict.fromkeys(["cs", "de", "es", "fr", "id", "it", "nl", "pl", "pt", "sv", "tr"], 10_000)
NAMED |= {"hi-Latn": 9000, "ru": 5000, "uk": 5000, "ar": 2000, "hi": 1000}
NAMED |= dict.fromkeys(["ja", "ko", "zh"], 0)
SIZES = NAMED | dict.fromkeys(["bg", "ca", "da", "fil", "nb", "ro", "sh", "sk", "sl"], 3000)
SIZES |= dict.fromkeys(["el", "fa", "fi", "hu", "is", "lt", "lv", "mk", "ms", "ur", "vi"], 1500)
SIZES |= dict.fromkeys([*LISTS["relatives"], "ru-Latn", "sh-Cyrl"], 1000)
CODES = {code: code if code in NAMED else "und" for code in SIZES} | {"ru-Latn": "ru"}
"""What each language is reported as."""

_NOT_WORDS = re.compile(r"https?://\S+|[@#]\w+|\bRT\b")
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~]+")
_SERBIAN = str.maketrans("abvgdđežzijklmnoprstćufhcčš", "абвгдђежзијклмнопрстћуфхцчш")
_LOAN_SHARE = 1e-6
_ABUSE_SHARE, _CHAT_SHARE = 2e-5, 1e-3
"""Word lists are drawn from politer and more formal text than comments are."""


def is_validation(text: str) -> bool:
    """Whether a training row is left out of the table, so that settings can be chosen on it."""
    return zlib.crc32(text.encode()) % 5 == 0


def top[Word](shares: Mapping[Word, float], count: int) -> list[Word]:
    return heapq.nlargest(count, shares, shares.__getitem__)


def english_vocabulary(data: Path) -> Vocabulary:
    """Mix wordfreq's English with that of talk pages, tweets, forums and chat."""
    jigsaw = pd.read_parquet(data / "jigsaw_train.parquet").query("split == 'train'")
    more = pd.read_parquet(data / "more_english.parquet").query("split != 'test'")
    extra = pd.read_parquet(data / "extra.parquet")
    comments = [_counted(texts[::3]) for texts in (jigsaw.comment_text, extra.text, more.text)]
    vocabulary = _mixed([wordfreq.get_frequency_dict("en")] * 2 + comments)
    return _with(vocabulary, LISTS["english_chat"].split(), _CHAT_SHARE)


def foreign_vocabularies(data: Path) -> tuple[list[Vocabulary], list[str]]:
    """Return the vocabularies in the order of `SIZES`, and the words of abuse among them."""
    rows = pd.read_parquet(data / "languages_train.parquet")
    swearing, comments = rows[rows.source == "ldnoobw"], rows[rows.source != "ldnoobw"]
    english = wordfreq.get_frequency_dict("en")
    vocabularies, abuse = [], []
    for code in SIZES:
        vocabulary = _listed(code)
        # The other languages' comments are too few to improve on their lists.
        if code in ("ar", "de", "fr", "hi-Latn", "id", "ko", "pl", "pt", "tr"):
            counted = _counted(comments.text[comments.language == code])
            # An English word is English, however often these comments borrow it.
            loans = {word for word in counted if english.get(word, 0) > _LOAN_SHARE}
            own = {
                word: counted[word] for word in counted if word in vocabulary or word not in loans
            }
            vocabulary = _mixed([vocabulary, own])
        listed = swearing.text[swearing.language == code].str.lower()
        # The public lists hold names and plain words too, such as "regina" and "inferno".
        words = [word for word in listed if word.isalpha() and english.get(word, 0) < 2e-7]
        words += LISTS["abuse"].get(code, "").split()
        vocabularies.append(_with(vocabulary, words, _ABUSE_SHARE))
        abuse += words
    return vocabularies, abuse


def _listed(code: str) -> Vocabulary:
    if relative := LISTS["relatives"].get(code):
        own = dict.fromkeys(relative["words"].split(), 0.01)
        like = _listed(relative["like"]) if "like" in relative else {}
        return like | own
    respellings: dict[str, Callable[[str], list[str]]] = {
        "hi-Latn": _hindi_in_latin,
        "ru-Latn": lambda word: [anyascii(word).replace("'", "")],
        "sh-Cyrl": lambda word: [word.replace("lj", "љ").replace("nj", "њ").translate(_SERBIAN)],
    }
    words: Vocabulary = wordfreq.get_frequency_dict(code.partition("-")[0], "small")
    if code not in respellings:
        return words
    respelt: Vocabulary = defaultdict(float)
    for word, share in words.items():
        spellings = respellings[code](word)
        for spelling in spellings if spellings != [word] else []:
            respelt[spelling] += share / len(spellings)
    return dict(respelt)


def _hindi_in_latin(word: str) -> list[str]:
    """Spell a Hindi word as people type it: with its long vowels doubled, and without."""
    consonant, vowel = "[क-ह]", "[अ-औा-ौa]"
    # A consonant with no vowel sign carries an "a", which is silent at the end of a word, and
    # between two syllables that have vowels.
    word = re.sub(f"({consonant})(?=[ँंअ-ह])", r"\1a", word.replace("\u093c", ""))
    word = re.sub(f"(?<={vowel}{consonant})a(?={consonant}{vowel})", "", word)
    word = re.sub("[ँं]", "n", word).replace("च", "ch").replace("श", "sh")
    doubled = word.translate(str.maketrans({"ा": "aa", "आ": "aa", "ी": "ee", "ू": "oo"}))
    return [anyascii(word), anyascii(word), re.sub("aa$", "a", anyascii(doubled))]


def _counted(texts: Iterable[str]) -> Vocabulary:
    """Count words once a text, so that spam adds little. Words seen only once count for half."""
    counts = Counter(
        word
        for text in texts
        if not is_validation(text)
        for word in dict.fromkeys(_SEPARATORS.split(_NOT_WORDS.sub(" ", text).lower()))
    )
    total = counts.total()
    return {word: (count - 0.5) / total for word, count in counts.items()}


def _with(vocabulary: Vocabulary, words: Iterable[str], least: float) -> Vocabulary:
    return vocabulary | {word: max(vocabulary.get(word, 0), least) for word in words}


def _mixed(vocabularies: list[Vocabulary]) -> Vocabulary:
    mixture: Vocabulary = defaultdict(float)
    for vocabulary in vocabularies:
        for word, share in vocabulary.items():
            mixture[word] += share / len(vocabularies)
    return dict(mixture)
