"""The lexicon, which the text steps and the GRU share, and the GloVe vector of each of its rows."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from comity.scoring.arrays import Floats, Indices
from comity.scoring.text.candidates import CandidateFinder
from comity.scoring.text.costs import SpellingCosts
from comity.scoring.text.lexicon import UNIT, UNKNOWN, Lexicon
from comity.scoring.text.steps import reading_steps
from comity.scoring.text.words import WordModel
from comity.training.vectors import read_vectors
from recipes.settings import Recipe
from recipes.vocabulary.counts import word_counts

_ABUSIVE_LIFT = 1.5
_load_once = cache(Lexicon.load)  # Parts that share one object share one file in a model's folder.


def lexicon(recipe: Recipe) -> Lexicon:
    return _load_once(recipe.file("lexicon.npz", lambda path: _write(recipe, path)))


def row_vectors(recipe: Recipe) -> Floats:
    """Return the GloVe vector of each of the lexicon's rows."""
    lexicon(recipe)
    vectors: Floats = np.load(recipe.work / "row_vectors.npy")
    return vectors


def _write(recipe: Recipe, path: Path) -> None:
    words = word_counts(recipe)
    vectors = read_vectors(recipe.glove or recipe.work / "glove.txt", set(words.index), "glove-cc")
    words = words.assign(glove=words.index.isin(vectors)).query("glove or seen >= 6")
    usual = _misspellings(recipe, words, vectors)
    usual = {word: usual.get(other, other) for word, other in usual.items()}
    right = words.drop(list(usual)).eval("lift = disguised - used")

    # Rows go to the words that comments hold, and that a wrong neighbour would cost the most.
    need = np.log(right.seen + 0.5) + right.used / 2 + right.lift
    need[right.index.isin(usual.values()) | ~right.glove] += 3
    own = right[right.index.isin(need.nlargest(recipe.settings["vocabulary"]["rows"]).index)]
    own = own.assign(row=np.arange(len(own)) + UNKNOWN + 1)
    rare = right.drop(own.index).query("glove").index
    rare_vectors = np.array([vectors[word] for word in rare])
    typical = rare_vectors.mean(0)
    table = np.array([0 * typical, typical, *(vectors.get(word, typical) for word in own.index)])
    # No word borrows the row of one that abuse is made of.
    lenders = own.row[own.glove & (own.lift < _ABUSIVE_LIFT)].to_numpy()
    borrowed = pd.Series(_nearest_rows(rare_vectors, table, lenders), rare)
    tail = pd.concat([borrowed, -own.row.reindex(usual.values()).set_axis([*usual]).dropna()])

    unguarded = _lexicon_of(recipe, pd.concat([own.row, tail]), right)
    guarded = _real_words_taken_for(set(right.index[right.lift > _ABUSIVE_LIFT]), recipe, unguarded)
    tail = pd.concat([tail, pd.Series(UNKNOWN, guarded)]).sort_index()
    np.save(recipe.work / "row_vectors.npy", table)
    with path.open("wb") as file:
        _lexicon_of(recipe, pd.concat([own.row, tail]), right).save(file)  # type: ignore[arg-type]


def _lexicon_of(recipe: Recipe, rows: pd.Series, words: pd.DataFrame) -> Lexicon:
    """Return a lexicon that rates the commoner `words`, and guesses only at the likelier."""
    words = words.head(recipe.settings["vocabulary"]["rated"])
    sizes = words.index.str.len()
    short = (words.used > -8.5) & ((sizes == 2) | words.index.isin(["a", "i", "u"]))
    guessable = words.index.str.isalpha() & ((sizes > 2) | short) & (words.disguised > -13)
    used, disguised = (
        (rating / UNIT).round().reindex(rows.index).fillna(0).to_numpy(np.uint8)
        for rating in (words.used, words.disguised[guessable])
    )
    return Lexicon(rows.index.tolist(), rows.to_numpy(np.int32), used, disguised)


def _dictionary(recipe: Recipe, size: str) -> list[str]:
    """Return the words of one of SCOWL's lists."""
    listed = (recipe.dictionaries / f"american-english-{size}").read_text(encoding="utf-8").split()
    return [word for word in listed if word.isascii() and word.isalpha()]


def _misspellings(
    recipe: Recipe, words: pd.DataFrame, vectors: dict[str, Floats]
) -> dict[str, str]:
    """Return the known words that are spelt like a far commoner one, and also mean the same."""
    plain = _lexicon_of(recipe, pd.Series(np.arange(len(words)) + UNKNOWN + 1, words.index), words)
    finder = CandidateFinder(WordModel(plain, SpellingCosts()), SpellingCosts())
    used, found = words.used.to_dict(), {}
    unit = {word: vector / np.linalg.norm(vector) for word, vector in vectors.items()}
    real = {word.lower() for word in _dictionary(recipe, "large")}
    for word in words.index[recipe.settings["vocabulary"]["never_misspelt"] :]:
        if word not in unit or word in real or not re.fullmatch(r"[a-z][a-z0-9]{2,15}", word):
            continue
        options = [
            (chance + 14 * (unit[word] @ unit[guess] - 0.3) - used[word], guess)
            for chance, guess in finder.candidates(word)
            if guess in unit and used[guess] > used[word] + 3
            if word not in (guess + ending for ending in "sdry") and guess != word + "s"
        ]
        if options and max(options)[0] > 0:
            found[word] = max(options)[1]
    if not found:
        return found
    # GloVe sets misspellings off from their words in one direction; "diner" is not that way.
    offsets = np.array([unit[word] - unit[usual] for word, usual in found.items()])
    along = offsets @ offsets.mean(0) / np.linalg.norm(offsets.mean(0))
    return {word: found[word] for word, far in zip(found, along, strict=True) if far > 0.2}


def _nearest_rows(vectors: Floats, table: Floats, among: Indices) -> Indices:
    """Return, for each vector, the row that is nearest in meaning."""
    sides = normalize(vectors - table[UNKNOWN]), normalize(table[among] - table[UNKNOWN])
    nearest: Indices = among[pairwise_distances_argmin(*sides)]
    return nearest


def _real_words_taken_for(abusive: set[str], recipe: Recipe, known: Lexicon) -> list[str]:
    """Return the dictionary's words and names that the speller would turn into abuse."""
    names = [word for word in _dictionary(recipe, "insane") if word.istitle()]
    real = sorted({word.lower() for word in _dictionary(recipe, "large") + names} - {*known.words})
    corrected = reading_steps(known, correct_spelling=True)[-1].apply(real)
    return [word for word, read in zip(real, corrected, strict=True) if abusive & {*read.split()}]
