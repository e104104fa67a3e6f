"""Build the default model's lexicon, and the GloVe vector of each of its rows."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import wordfreq
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from comity.scoring.text.guesses import Guesser
from comity.scoring.text.lexicon import UNIT, UNKNOWN, Lexicon
from comity.scoring.text.normalise import normalise
from comity.scoring.tokenizers.lexicon import tokens
from comity.training.vectors import read_vectors
from settings import DICTIONARIES, GLOVE, LABELS, WORK

ROWS = 38_000
RATED = 40_000
COMMON = 8_000  # No word this common is taken for a misspelling.


def dictionary(size: str) -> list[str]:
    """Return the words of one of SCOWL's lists."""
    listed = (DICTIONARIES / f"american-english-{size}").read_text(encoding="utf-8").split()
    return [word for word in listed if word.isascii() and word.isalpha()]


def counted(texts: "pd.Series[str]") -> "pd.Series[int]":
    return pd.Series(Counter(word for text in texts for word in set(tokens(text))))


def word_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Return each word's log-probability of being `used` and `disguised`, the commonest first."""
    worst = rows[LABELS].max(axis=1)
    words = (
        pd.DataFrame(
            {
                "seen": counted(rows.text),
                "listed": pd.Series(wordfreq.get_frequency_dict("en")),
                "abusive": counted(rows.window[worst > 0.5]),
                "harmless": counted(rows.window[worst < 0.3]),
            }
        )
        .fillna(0)
        .query("seen + listed > 0")
    )
    clean = normalise(words.index.tolist())
    words = words[[tokens(same) == [word] for word, same in zip(words.index, clean, strict=True)]]
    words["used"] = np.log((words.listed + words.seen / words.seen.sum()) / 2)
    # People hide the words that abuse is made of: those that it holds more often than chance.
    odds = words.abusive.sum() / words.harmless.sum()
    lift = np.log((words.abusive / odds + 3) / (words.harmless + 3))
    words["disguised"] = words.used + (1.6 * lift).clip(0, 4)
    return words.sort_values("used", ascending=False, kind="stable")


def ratings(words: pd.DataFrame) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """Return `used` for the commoner words, and `disguised` for those worth guessing at."""
    words = words.head(RATED)
    sizes = words.index.str.len()
    short = (words.used > -8.5) & ((sizes == 2) | words.index.isin(["a", "i", "u"]))
    worth = words.index.str.isalpha() & ((sizes > 2) | short) & (words.disguised > -13)
    return words.used, words.disguised[worth]


def misspellings(words: pd.DataFrame, vectors: dict[str, np.ndarray]) -> dict[str, str]:
    """Return the known words that are spelt like a far commoner one, and also mean the same."""
    guesser = Guesser(*(rating.to_dict() for rating in ratings(words)))
    used, found = words.used.to_dict(), {}
    unit = {word: vector / np.linalg.norm(vector) for word, vector in vectors.items()}
    real = {word.lower() for word in dictionary("large")}
    for word in words.index[COMMON:]:
        if word not in unit or word in real or not re.fullmatch(r"[a-z][a-z0-9]{2,15}", word):
            continue
        options = [
            (chance + 14 * (unit[word] @ unit[guess] - 0.3) - used[word], guess)
            for chance, guess in guesser.guesses(word)
            if guess in unit and used[guess] > used[word] + 3
            if word not in (guess + ending for ending in "sdry") and guess != word + "s"
        ]
        if options and max(options)[0] > 0:
            found[word] = max(options)[1]
    # GloVe sets misspellings off from their words in one direction; "diner" is not that way.
    offsets = np.array([unit[word] - unit[usual] for word, usual in found.items()])
    along = offsets @ offsets.mean(0) / np.linalg.norm(offsets.mean(0))
    return {
        word: usual for (word, usual), far in zip(found.items(), along, strict=True) if far > 0.2
    }


def nearest_rows(rare: np.ndarray, table: np.ndarray, lends: np.ndarray) -> np.ndarray:
    """Return, for each vector, the row among `lends` that is nearest in meaning."""
    centre = table[UNKNOWN]
    sides = normalize(rare - centre), normalize(table[lends] - centre)
    return lends[pairwise_distances_argmin(*sides)]


def lexicon_of(rows: "pd.Series[int]", right: pd.DataFrame) -> Lexicon:
    units = [(each / UNIT).round().reindex(rows.index).fillna(0) for each in ratings(right)]
    return Lexicon(
        rows.index.tolist(), rows.to_numpy(np.int32), *(each.to_numpy(np.uint8) for each in units)
    )


def main() -> None:
    words = word_table(pd.read_parquet(WORK / "labelled.parquet").query("split == 'train'"))
    vectors = read_vectors(GLOVE, set(words.index), "glove-cc")
    words = words.assign(glove=words.index.isin(vectors)).query("glove or seen >= 6")
    usual = misspellings(words, vectors)
    usual = {word: usual.get(other, other) for word, other in usual.items()}
    right = words.drop(list(usual)).eval("lift = disguised - used")

    # Rows go to the words that comments hold, and that a wrong neighbour would cost the most.
    need = np.log(right.seen + 0.5) + right.used / 2 + right.lift
    need[right.index.isin(usual.values()) | ~right.glove] += 3
    own = right[right.index.isin(need.nlargest(ROWS).index)]
    own = own.assign(row=np.arange(len(own)) + UNKNOWN + 1)
    rare = right.drop(own.index).query("glove").index
    rare_vectors = np.array([vectors[word] for word in rare])
    spare = rare_vectors.mean(0)
    table = np.array([0 * spare, spare, *(vectors.get(word, spare) for word in own.index)])
    # No word borrows the row of one that abuse is made of.
    lent = nearest_rows(rare_vectors, table, own.query("glove and lift < 1.5").row.to_numpy())
    tail = pd.concat([pd.Series(lent, rare), -pd.Series(usual).map(own.row).dropna()])

    # Real words and names that the speller would turn into abuse are made known to it.
    speller = lexicon_of(pd.concat([own.row, tail]), right).speller()
    abusive = set(right.index[right.lift > 1.5])
    names = [word for word in dictionary("insane") if word.istitle()]
    real = pd.Index([word.lower() for word in dictionary("large") + names]).difference(words.index)
    guarded = [word for word in real if abusive.intersection(speller.mend(word).split())]
    tail = pd.concat([tail, pd.Series(UNKNOWN, guarded)]).sort_index()

    lexicon_of(pd.concat([own.row, tail]), right).save(WORK / "lexicon.npz")
    np.save(WORK / "glove.npy", table)
    print(len(own) + len(tail), "words:", len(usual), "misspellings,", len(guarded), "guarded")


if __name__ == "__main__":
    main()
