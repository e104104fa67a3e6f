"""The odds and gains of each word, affix and letter, stored under keys that do not collide."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from comity.scoring.text import language_words as spelt
from comity.scoring.text.language_evidence import ABUSE_ODDS, WORD_ODDS
from recipes.languages.alphabet import Alphabet, Shares
from recipes.languages.sources import (
    CODES,
    NAMED,
    SIZES,
    english_vocabulary,
    foreign_vocabularies,
    top,
)

Numbers = NDArray[np.float64]

ENGLISH_WORDS, COMMON_WORDS = 35_000, 12_000
RARE_WORD, RARE_AFFIX, RARE_LETTER = 5e-7, 5e-5, 2e-4
"""The share that a language is taken to have of anything that its lists lack."""
BORROWED, COMMON = 5e-6, 1e-4
"""The shares of English text from which a foreign word is at home there, and a word common."""
AFFIX_WEIGHT, LETTER_WEIGHT = 0.55, 0.6
"""Affixes and letters repeat each other's evidence, so each counts for less than a word."""
BEST_OF_MANY = 7
"""English is set against whichever language uses a word most, so it gets this much back."""
OTHERS_HANDICAP = 0.5
"""A language without a code of its own must fit this much better to be preferred."""
UNLISTED_LETTER = 150
"""What a letter of no language with a code gains all the others: about two common words."""
HEAD_STARTS = {"ru": 40, "uk": 25, "es": 20}
"""Where a short text fits several languages, it is likeliest to be in the most written one."""


def write_table(data: Path, output: Path) -> None:
    """Write the table to `output`, from the Parquet files in `data`."""
    vocabularies, abuse = foreign_vocabularies(data)
    alphabet = Alphabet(vocabularies)
    english = alphabet.word_shares(english_vocabulary(data))
    foreign = [_without_english(alphabet.word_shares(each), english) for each in vocabularies]
    abusive = set(alphabet.word_shares(dict.fromkeys(abuse, 1.0)))
    # Column 0 of each matrix is English, and the others follow SIZES.
    by_word, sizes = [english, *foreign], [ENGLISH_WORDS, *SIZES.values()]

    common = [bytes([spelt.TEXT_START]), *top(english, COMMON_WORDS)]
    chosen = _commonest(by_word, sizes) | abusive
    words = [*common, *sorted(chosen - {*common})]
    by_affix = [_affix_shares(shares) for shares in by_word]
    affixes = sorted(_commonest(by_affix, [min(size // 4, 2000) for size in sizes]))
    word_shares, affix_shares = _matrix(words, by_word), _matrix(affixes, by_affix)

    word_odds = _word_odds(words, word_shares, abusive)
    odds = np.concatenate([word_odds, _odds(affix_shares, RARE_AFFIX) * AFFIX_WEIGHT])
    gains = np.concatenate(
        [_gains(word_shares, RARE_WORD), _gains(affix_shares, RARE_AFFIX) * AFFIX_WEIGHT]
    )
    # English is never among the languages to be named, so its column serves for unlisted ones.
    gains[odds < -WORD_ODDS / 4] = gains[:, 0] = 0
    multiplier, keys = _distinct_keys(words, affixes)
    # Row 0 stands for every unknown key. The keys follow in order, and then the letters.
    order = keys.argsort()
    rows = order.argsort() + 1
    gaps = np.diff(np.pad(keys[order], (2, 0))).astype("<u4")
    by_letter = _gains(alphabet.letter_shares, RARE_LETTER) * LETTER_WEIGHT
    by_letter[alphabet.letter_shares[:, 0] > 0] = (
        np.array([1, *(code == "und" for code in CODES.values())]) * UNLISTED_LETTER
    )
    gains = np.concatenate([np.pad(gains[order], ((1, 0), (0, 0))), by_letter])
    # Steps of half a unit are fine enough, and compress far better than tenths.
    stored_gains = (gains / 5).round().astype(np.uint8) * 5
    np.savez_compressed(
        output,
        multiplier=multiplier,
        key_gaps=gaps.view(np.uint8).reshape(-1, 4).T.copy(),
        odds=np.pad(odds[order], (1, 0)).round().astype(np.int8),
        # Rarest first, so that the commoner of two words takes a shortcut that they share.
        common_rows=rows[: len(common)][::-1].astype(np.int32),
        names=["und", *CODES.values()],
        priors=[0, *(HEAD_STARTS.get(code, 10 * (code in NAMED)) for code in SIZES)],
        gain_counts=np.count_nonzero(stored_gains, axis=1).astype(np.uint8),
        gain_languages=stored_gains.nonzero()[1].astype(np.uint8),
        gain_values=stored_gains[stored_gains > 0],
        alphabet=alphabet.spelling,
        look_alikes=alphabet.look_alikes,
        letters=alphabet.letters,
        letter_odds=alphabet.letter_odds,
    )


def _without_english(shares: Shares, english: Shares) -> Shares:
    """Take out the English that every list has in it, going by English's commonest words."""
    mixed_in = 1.5 * np.median([shares.get(word, 0) / english[word] for word in top(english, 60)])
    return {
        word: max(share - mixed_in * english.get(word, 0), share / 20)
        for word, share in shares.items()
    }


def _affix_shares(shares: Shares) -> Shares:
    """Count the affixes of rarer words, which are most like the words that the table lacks."""
    rare = [word for word in shares if len(word) > spelt.AFFIX and shares[word] < 1e-4]
    affixes: Shares = defaultdict(float)
    for word in rare:
        affixes[b"<" + word[: spelt.AFFIX]] += 1 / len(rare)
        affixes[b">" + word[-spelt.AFFIX :]] += 1 / len(rare)
    return affixes


def _commonest(languages: Iterable[Shares], sizes: Iterable[int]) -> set[bytes]:
    return {
        each for shares, size in zip(languages, sizes, strict=True) for each in top(shares, size)
    }


def _matrix(features: Sequence[bytes], languages: Sequence[Shares]) -> Numbers:
    """Return the shares as (features, languages)."""
    row_of = {feature: row for row, feature in enumerate(features)}
    matrix = np.zeros((len(features), len(languages)))
    for column, shares in enumerate(languages):
        present = shares.keys() & row_of.keys()
        matrix[[row_of[each] for each in present], column] = [shares[each] for each in present]
    return matrix * [1, *(1 if code in NAMED else OTHERS_HANDICAP for code in SIZES)]


def _odds(shares: Numbers, rare: float) -> Numbers:
    """Return the odds against English of each row, in tenths of a natural log."""
    odds = 10 * np.log((shares[:, 1:].max(axis=1) + rare) / (shares[:, 0] + rare)) - BEST_OF_MANY
    return np.asarray(odds.clip(-WORD_ODDS, WORD_ODDS))


def _word_odds(words: Sequence[bytes], shares: Numbers, abusive: set[bytes]) -> Numbers:
    odds, lengths = _odds(shares, RARE_WORD), np.array([len(word) for word in words])
    # However rare, a word in another script is not English.
    odds[[max(word) >= spelt.FIRST_NON_LATIN for word in words]] = WORD_ODDS
    # Nearly every common English word is also a word in one of so many languages.
    odds = np.maximum(odds - 3 * np.log1p(shares[:, 0] / COMMON), -WORD_ODDS)
    # Short words are as often chat, initials or pieces of a broken-up word.
    most = WORD_ODDS * np.interp(lengths, [1, 2, 3, 5, 6], [0.15, 0.55, 0.75, 0.85, 1])
    # A foreign word that English text often holds, as it does "de" and "la", is often in a name.
    most /= 1 + 0.25 * np.log1p(shares[:, 0] / BORROWED)
    odds = np.minimum(odds, most) * np.where((lengths == 1) & (odds < 0), 0.3, 1)
    # A lone letter that is no common word is a symbol, or part of a face.
    odds[(lengths == 1) & (shares.max(axis=1) < 2e-3)] = 0
    is_abuse = np.array([word in abusive for word in words]) & (lengths > 3)
    odds[is_abuse & (odds > WORD_ODDS / 3) & (shares[:, 0] < BORROWED)] = ABUSE_ODDS
    odds[[min(word) < spelt.FIRST_LATIN for word in words]] = 0
    return np.asarray(odds)


def _gains(shares: Numbers, rare: float) -> Numbers:
    """Return what each row gains each language, in tenths of a natural log, unless it is little."""
    gains = 10 * np.log1p(shares / rare)
    return np.where(gains >= 10, gains, 0)


def _distinct_keys(
    words: Sequence[bytes], affixes: Sequence[bytes]
) -> tuple[np.uint64, NDArray[np.uint32]]:
    """Draw multipliers until one gives each word and affix a key of its own, and none 0."""
    features = [*words, *(affix[1:] for affix in affixes)]
    spelling = np.frombuffer(b"".join(features) + bytes(8), np.uint8)
    lengths = np.array([len(feature) for feature in features])
    starts, count = lengths.cumsum() - lengths, len(words)
    is_ending = np.array([affix.startswith(b">") for affix in affixes])
    for multiplier in np.random.default_rng(0).integers(2**64, size=20_000, dtype=np.uint64) | 1:
        whole = spelt.word_keys(spelling, starts[:count], lengths[:count], multiplier)
        first, last = spelt.affix_keys(spelling, starts[count:], lengths[count:], multiplier)
        keys = np.concatenate([whole, np.where(is_ending, last, first)])
        if np.diff(np.sort(keys), prepend=0).all():
            return multiplier, keys
    raise ValueError(f"{len(features):,} words and affixes are too many for 32-bit keys")
