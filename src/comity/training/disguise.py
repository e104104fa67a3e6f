"""Disguising text as people do, to train on what normalisation cannot undo."""

import random
import re
from collections.abc import Callable, Mapping

_WORD = re.compile(r"[a-z]{3,}")
_STAND_INS = {
    "a": "@4", "b": "8", "c": "(k", "e": "3", "g": "96", "i": "1!ly",
    "l": "1|i", "o": "0", "s": "$5z", "t": "7+", "u": "v", "k": "cq",
}  # fmt: skip
_SOUNDS = (
    ("ck", "k"), ("ck", "kk"), ("ck", "cc"), ("ck", "q"), ("f", "ph"), ("u", "oo"), ("u", "a"),
    ("er", "a"), ("er", "uh"), ("ing", "in"), ("ee", "i"), ("i", "ee"), ("y", "ie"), ("s", "z"),
    ("th", "d"), ("o", "u"), ("a", "e"), ("i", "ia"), ("ou", "u"), ("c", "k"), ("x", "cks"),
)  # fmt: skip


def _stand_in(word: str, rng: random.Random) -> str:
    share = rng.choice((0.25, 0.5, 1.0))
    return "".join(
        rng.choice(_STAND_INS[c]) if c in _STAND_INS and rng.random() < share else c for c in word
    )


def _mask(word: str, rng: random.Random) -> str:
    start = rng.randrange(1, min(3, len(word) - 1))
    count = rng.choice((1, 1, 1, 2, max(1, len(word) - start - 1)))
    return word[:start] + rng.choice("*****#%-_") * count + word[start + count :]


def _repeat(word: str, rng: random.Random) -> str:
    for _ in range(rng.choice((1, 1, 2))):
        at = rng.randrange(len(word))
        word = word[:at] + word[at] * rng.choice((1, 1, 2, 4)) + word[at:]
    return word


def _drop(word: str, rng: random.Random) -> str:
    if len(word) < 4:
        return word
    if rng.random() < 0.4:
        return word[0] + re.sub("[aeiou]", "", word[1:], count=rng.choice((1, 9)))
    at = rng.randrange(1, len(word))
    return word[:at] + word[at + 1 :]


def _swap(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _split(word: str, rng: random.Random) -> str:
    gap = rng.choice("  .-_")
    if rng.random() < 0.4:
        return gap.join(word)
    at = rng.randrange(1, len(word))
    return word[:at] + gap + word[at:]


def _respell(word: str, rng: random.Random) -> str:
    options = [sound for sound in _SOUNDS if sound[0] in word]
    return word.replace(*rng.choice(options), 1) if options else word


_TRICKS: tuple[Callable[[str, random.Random], str], ...] = (
    _stand_in, _stand_in, _mask, _repeat, _repeat, _drop, _swap, _split, _respell,
)  # fmt: skip


def disguise(text: str, rng: random.Random, interest: Mapping[str, float]) -> str:
    """Disguise a few words of lower-case text, favouring those with a high `interest`.

    Harmless texts need the same treatment, or a model learns that odd spelling is abuse.
    """
    words = list(_WORD.finditer(text))
    if not words:
        return text
    odds = [interest.get(word[0], 1.0) for word in words]
    chosen = rng.choices(range(len(words)), odds, k=rng.randint(1, 2 + len(words) // 12))
    for word in (words[index] for index in sorted(set(chosen), reverse=True)):
        before, after = text[: word.start()], text[word.end() :]
        if rng.random() < 0.1:
            before = before.rstrip() if rng.random() < 0.5 else before
            text = before + word[0] + after.lstrip()
        else:
            text = before + rng.choice(_TRICKS)(word[0], rng) + after
    return text
