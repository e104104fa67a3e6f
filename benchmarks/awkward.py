"""What awkward text costs to score, as a multiple of abusive comments of the same length.

    python benchmarks/awkward.py [MODEL ...] [--lengths N ...] [--only WORD]

Every text is new, so no cache helps. Costs are processor time on one thread.
"""

import argparse
import random
import string
import time
from collections.abc import Callable, Iterator
from itertools import cycle

import pandas as pd

from comity import Classifier
from systems import DATA

rng = random.Random(0)


def letters(least: int, most: int, alphabet: str = string.ascii_lowercase) -> str:
    return "".join(rng.choices(alphabet, k=rng.randint(least, most)))


def character(first: int, last: int) -> str:
    return chr(rng.randint(first, last))


def kinds(words: list[str]) -> dict[str, Callable[[], str]]:
    """Return, for each kind of text, a function that makes its next few characters."""

    def word() -> str:
        return rng.choice(words)

    def changed(mark: str) -> str:
        at = rng.randrange(len(chosen := word()))
        return f"{chosen[:at]}{mark}{chosen[at + 1 :]} "

    return {
        "random emoji": lambda: character(0x1F300, 0x1F64F),
        "long-named emoji": lambda: rng.choice("🔣🔀🔂🕴🗣📳🙏😂🤣"),
        "emoji between words": lambda: word() + character(0x1F300, 0x1F64F),
        "emoji letters": lambda: letters(1, 3) + rng.choice("⭕⒜🅱💲"),
        "Chinese characters": lambda: character(0x4E00, 0x9FA5),
        "ligatures": lambda: rng.choice("ﷺﷻ㌖㍿"),
        "any character": lambda: character(0x80, 0xD7FF),
        "combining marks": lambda: letters(1, 1) + character(0x300, 0x36F) * 3,
        "random letters": lambda: letters(4, 12) + " ",
        "one long word": lambda: letters(9, 9),
        "short words": lambda: letters(2, 2) + " ",
        "punctuation": lambda: letters(1, 1, string.punctuation + " "),
        "abuse in punctuation": lambda: f"idiot {letters(60, 60, string.punctuation)} ",
        "abuse in short words": lambda: letters(2, 2) + rng.choice([" "] * 40 + [" idiot "]),
        "random ASCII": lambda: character(32, 126),
        "misspelt words": lambda: changed(letters(1, 1)),
        "starred words": lambda: changed("*"),
        "digits for letters": lambda: letters(4, 9, "asdfhit013457") + " ",
        "joined words": lambda: f"you{word()}{word()}idiot{word()} ",
        "user names": lambda: f"{word().title()}{word().title()}_{rng.randrange(99)} ",
        "short lines": lambda: word() + "\n",
        "short sentences": lambda: f"{word()} {word()}. ",
        "tags": lambda: f"<b>{letters(1, 2)}</b>",
        "attributes": lambda: f'<p id="you {word()}">',
        "unclosed markup": lambda: rng.choice(["<a ", "[b", "](", "<!--", "||", "`", "*a", "_a"]),
        "entities": lambda: f"&#{rng.randint(97, 122)};",
        "emphasis": lambda: f"*{letters(1, 2)}*{letters(0, 1)} ",
        "colour codes": lambda: f"&{letters(1, 1, 'abcdef')}{letters(2, 3)}",
        "links": lambda: f"http://you-{word()}/{word()} ",
    }


def milliseconds(model: Classifier, piece: Callable[[], str], length: int) -> float:
    """Return the least cost of three new texts, or of three batches if they are short."""

    def text() -> str:
        pieces, size = [], 0
        while size < length:
            pieces.append(piece())
            size += len(pieces[-1])
        return "".join(pieces)[:length]

    costs = []
    for _ in range(3):
        texts = [text() for _ in range(max(1, 10_000 // length))]
        start = time.process_time()
        list(model.classify_many(texts))
        costs.append(1000 * (time.process_time() - start) / len(texts))
    return min(costs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["default", "fast"])
    parser.add_argument("--lengths", type=int, nargs="+", default=[500, 20_000])
    parser.add_argument("--only", default="", help="only the kinds with this in their name")
    options = parser.parse_args()
    rows = pd.read_parquet(DATA / "jigsaw_train.parquet").query("toxic == 1")
    comments = rows.comment_text[rows.comment_text.str.len() < 1000].tolist()
    words = sorted({word for word in " ".join(comments[:2000]).lower().split() if word.isalpha()})
    abusive: Iterator[str] = cycle(f"{comment} " for comment in comments)
    chosen = {name: piece for name, piece in kinds(words).items() if options.only in name}
    table = {}
    for name in options.models:
        model = Classifier(name, threads=1)
        for length in options.lengths:
            usual = sorted(milliseconds(model, abusive.__next__, length) for _ in range(3))[1]
            ratios = {
                kind: milliseconds(model, piece, length) / usual for kind, piece in chosen.items()
            }
            column = {"abusive comments, ms": usual, **ratios, "worst": max(ratios.values())}
            table[f"{name}, {length:,}"] = column
    print(pd.DataFrame(table).round(2).to_string())


if __name__ == "__main__":
    main()
