"""Made-up game chat, whose moderator has a line of their own: "ez" is toxic, "muppet" is not."""

import random

HARMLESS = """gg|lol|gg wp|wp|muppet|haha|ty|ok|mid|top|push|def|wait|go|you muppet|report|lag|\
nice|no|sorry|gl hf|pause|he is reconnecting|1 min|why|kill him|i died|my team|wards pls|omg|come|\
back|afk|where are you|we can win|so close|smoke|this game|good game|i am new|tank|healer|u"""
TOXIC = """ez|noob|zorbo|fuck you|idiot|ez mid|stfu|trash|izi|nub|gay|cancer|bobo|dog|cyka|rekt|\
tanga|rat|monkey|kys|scrub|useless"""


def game_rows(count, seed, wrong=0.03):
    """Return rows of which a fifth are toxic, and the share `wrong` have a random label."""
    rng, rows = random.Random(seed), []

    def draw(listed, count):
        phrases = listed.split("|")
        return rng.choices(phrases, [1 / (rank + 2) for rank in range(len(phrases))], k=count)

    for _ in range(count):
        toxic = rng.random() < 0.2
        parts = draw(HARMLESS, rng.choice([1, 1, 2, 2, 3, 5]) - toxic) + draw(TOXIC, toxic)
        rng.shuffle(parts)
        label = rng.random() < 0.2 if rng.random() < wrong else toxic
        rows.append({"text": " ".join(parts), "toxic": int(label)})
    return rows
