"""Build the table of each word's odds of being foreign, from wordfreq's word lists."""

from collections import Counter

import numpy as np
import pandas as pd
import wordfreq

from comity.scoring.text import language
from comity.scoring.text.normalise import normalise
from comity.scoring.tokenizers.keys import split_words
from settings import WORK

# Other scripts are known by their letters; Cyrillic and Greek also serve to disguise English.
LARGE = ["de", "es", "fr", "it", "nl", "pl", "pt", "ru", "tr", "id", "sv"]
SMALL = ["ca", "cs", "da", "el", "fi", "fil", "hu", "lt", "lv", "nb", "ro", "sh", "sl", "uk", "vi"]
UNSEEN = 2e-7
CAP = 4.0


def frequencies(words: dict[str, float]) -> "pd.Series[float]":
    """Return the frequency of each key."""
    split = split_words(normalise(list(words)))
    weights = np.repeat(list(words.values()), np.diff(split.bounds))
    return pd.Series(weights, split.keys).groupby(level=0).sum()


def listed(code: str, count: int) -> "pd.Series[float]":
    known = wordfreq.get_frequency_dict(code)
    return frequencies({word: known[word] for word in wordfreq.top_n_list(code, count)})


def main() -> None:
    corpus = pd.read_parquet(WORK / "corpus.parquet")
    counts = Counter(split_words(corpus.query("split == 'train'").text.tolist()).keys.tolist())
    comments = pd.Series(list(counts.values()), np.array(list(counts), np.uint64)) / counts.total()
    english = listed("en", 200_000).add(comments, fill_value=0) / 2
    lists = [listed(code, 9_000 if code in LARGE else 2_500) for code in LARGE + SMALL]
    foreign = pd.concat(lists, axis=1).max(axis=1)
    both = pd.concat([foreign, english], axis=1, keys=["foreign", "english"]).fillna(0)
    both = both[(both.foreign > 0) | (both.english > 2e-6)]
    # Every list has English words in it, so the most foreign list is taken as the typical one.
    odds = np.log((both.foreign + UNSEEN) / (both.english + UNSEEN)).clip(-CAP, CAP) - 0.7
    letters = both.index.to_numpy(np.uint64).view(np.uint8).reshape(-1, 8)
    wordlike = ((letters >= ord("a")) | (letters == ord("'")) | (letters == 0)).all(axis=1)
    # Single letters and pairs are as often chat, initials or a broken-up word.
    odds *= wordlike * np.select([letters[:, 1] == 0, letters[:, 2] == 0], [0.2, 0.7], 1)
    odds = odds[both.max(axis=1).sort_values(ascending=False).index]
    odds = (odds / language.UNIT).round().astype(np.int8)
    odds = odds[odds != 0]
    np.savez_compressed(language.TABLE, keys=odds.index.to_numpy(np.uint64), odds=odds.to_numpy())

    held = corpus.query("split == 'validation'")
    english_rows = language.is_english(held.text.tolist(), held.text.tolist())
    print(len(odds), "words; share of validation rows marked foreign:")
    print(1 - pd.Series(english_rows, held.source).groupby(level=0).mean())


if __name__ == "__main__":
    main()
