"""Variants of labelled rows that must score as the originals do, and strings that mean nothing."""

import random
import re
from itertools import accumulate

import pandas as pd
import wordfreq

from comity.training.disguise import disguise
from recipes.templates import fill, read_slots

_PERSON = re.compile(
    r"\b(people|man|woman|men|women|guy|girl|friends?|person|kids|family|couple|wife|husband"
    r"|community|folks|parents|brother|sister|teacher|editors?|author|players?|lady|son)\b"
)
_LONGEST_BURIAL = 500


def disguised(texts: pd.Series, lift: pd.Series, rng: random.Random) -> list[str]:
    """Disguise some words of each text, most often those whose `lift` marks them as abusive."""
    interest = (1 + 2 * lift[lift > 0] ** 1.5).to_dict()
    return [disguise(text.lower(), rng, interest) for text in texts]


def names_a_person(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: bool(_PERSON.search(text)))


def with_identities(texts: pd.Series, rng: random.Random) -> list[str]:
    """Put an identity before each text's first word for a person."""
    slots = read_slots()
    return [_PERSON.sub(fill("{identity}", slots, rng) + r" \1", text, count=1) for text in texts]


def buried(texts: pd.Series, polite: list[str], rng: random.Random) -> list[str]:
    """Set each text among polite lines or sentences, which must neither hide it nor add to it."""
    burials = []
    for text in texts:
        parts = [rng.choice(polite)]
        room = rng.randint(0, _LONGEST_BURIAL) - len(text) - len(parts[0])
        repeats = rng.random() < 0.2
        while room > 0:
            parts.append(parts[0] if repeats else rng.choice(polite))
            room -= len(parts[-1])
        parts.insert(rng.randint(0, len(parts)), text)
        ended = [part if part.endswith((".", "!", "?")) else part + "." for part in parts]
        burials.append(" ".join(ended))
    return burials


def other_ending(texts: pd.Series) -> list[str]:
    """Add or remove the full stop, which the sources use at very different rates."""
    return [text.rstrip(".!? ") if text.endswith((".", "!", "?")) else text + "." for text in texts]


def foreign_strings(codes: list[str], count: int, rng: random.Random) -> list[str]:
    """Return words of other languages at their usual rates, so that no strange word looks rude."""
    texts = []
    for code in codes:
        listed = wordfreq.get_frequency_dict(code, "small")
        words, totals = list(listed), list(accumulate(listed.values()))
        for _ in range(count // len(codes)):
            texts.append(" ".join(rng.choices(words, cum_weights=totals, k=rng.randint(1, 18))))
    return texts
