"""Whether a stretch of simplified text is a term in disguise, or a word that only resembles it.

A `strict` match takes fewer liberties. It is for allowed terms, where a wrong match hides abuse.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby

from comity.scoring.policy.letters import Kind, is_unspaced, kind, script, shape
from comity.scoring.policy.words import is_whole_word, is_within_spelt_word

_SHORT = 3
_LONG = 8  # A term of this many letters is seldom close to another word by chance.
_STRETCHED = 3  # Two of a letter often make another word, as with "god" and "good".
_RARELY_DOUBLED = "ahijkquvwxy"
# For (letter written, letter meant), the shortest term that is not then too often another word.
_SHORTEST_WITH_SWAP = {("v", "u"): 3, ("i", "l"): 4, ("l", "i"): 5, ("u", "v"): _LONG}
_NUMBER = re.compile(r"\d+|\d{2,}[a-z]")  # "455" and "45s" are not words.
_SENTENCE_END = re.compile(r"(?<![. ])[.!?] |。")


@dataclass(frozen=True)
class _Spelling:
    """A text taken apart. For "ki-ll": runs ["k", "ill"], and gaps [(1, "-")]."""

    letters: str
    runs: list[str]
    """The letters, grouped by shape."""
    gaps: list[tuple[int, str]]
    """Each gap, after the number of the run that the next letter belongs to."""
    accents: frozenset[str]
    spelt_out: bool
    """Whether a gap parts every letter from the next."""


def is_term(term: str, text: str, start: int, end: int, *, strict: bool) -> bool:
    """Whether `text[start:end]`, whose letters have the term's shapes, is the term and no more."""
    meant = _spelling(term)
    loose = len(meant.letters) >= _LONG and not strict
    # "goldseller99" holds "goldseller", but "username12" is not "username1".
    ends_at_digits = loose and not (term[0].isdigit() or term[-1].isdigit())
    if not is_whole_word(text, start, end, strict=strict, ends_at_digits=ends_at_digits):
        return False
    if text[start:end] == term:
        return True
    written = _spelling(text[start:end])
    if not _letters_fit(written, meant, loose=loose, strict=strict):
        return False
    crosses = _SENTENCE_END.search(text, start, end) and not _SENTENCE_END.search(term)
    if crosses and not (written.spelt_out and len(written.gaps) > 1):
        return False
    if written.spelt_out and written.gaps[0][1] not in "'’":
        return loose or not is_within_spelt_word(text, start, end, written.gaps[0][1])
    expected = {run for run, _ in meant.gaps}
    added = "".join(gap for run, gap in written.gaps if run not in expected)
    if not added or loose or is_unspaced(term[0]):
        return True
    return not strict and not {*added} & {*" '’"}  # "pen is" and "he'll" are other words.


def _letters_fit(written: _Spelling, meant: _Spelling, *, loose: bool, strict: bool) -> bool:
    if written.letters != meant.letters and _NUMBER.fullmatch(written.letters):
        return False
    short = len(meant.letters) <= _SHORT
    if short and written.letters.isalpha() and not {*written.letters} & {*meant.letters}:
        return False  # A word of another alphabet, such as the Russian "рот" beside "pot".
    if not (written.accents <= meant.accents or meant.accents <= written.accents):
        return False  # Accents may be added or left out, but other accents make another word.
    pairs = list(zip(written.runs, meant.runs, strict=True))
    swaps = [pair for pair in pairs if pair in _SHORTEST_WITH_SWAP]
    too_short = any(len(meant.letters) < _SHORTEST_WITH_SWAP[swap] for swap in swaps)
    if too_short or (len(swaps) > 1 and not loose):  # Two swaps make "covid" of "could".
        return False
    edges = () if short else (0, len(meant.runs) - 1)
    return all(
        _run_fits(*pair, loose=loose, strict=strict, at_edge=number in edges)
        for number, pair in enumerate(pairs)
    )


def _run_fits(written: str, meant: str, *, loose: bool, strict: bool, at_edge: bool) -> bool:
    """Compare letters of one shape, such as "111" with "ill"."""
    if written == meant or not meant.isalpha():  # A term's own digits and symbols are meant.
        return written == meant
    if written == "!" and meant == "l":  # "Ana!"
        return False
    both, mixed = written + meant, len({*written}) > 1 or len({*meant}) > 1
    if len(written) != len(meant) and both.isascii() and both.isalpha() and mixed:
        # A letter may be repeated, but "kings" is not "killings", nor "filled" "filed".
        ones, others = (["".join(same) for _, same in groupby(run)] for run in (written, meant))
        return len(ones) == len(others) and all(
            one[0] == other[0]
            and _run_fits(one, other, loose=loose, strict=strict, at_edge=at_edge)
            for one, other in zip(ones, others, strict=True)
        )
    if loose:
        return True
    may_swap = len(written) == len(meant) == 1 and not strict  # But "mall" is not "mail".

    def stands_for(one: str, letter: str) -> bool:
        if one == letter or not one.isalpha() or script(one) != script(letter):
            return True
        return may_swap and one.isascii()

    if len(written) <= len(meant):
        return len(written) == len(meant) and all(map(stands_for, written, meant, strict=True))
    if len(written) < _STRETCHED and not at_edge and meant not in _RARELY_DOUBLED:
        return False
    if strict and len(meant) == 1 and not at_edge and shape(meant) not in "aeiou":
        return False  # The word with that consonant doubled may be a slur.
    kinds = {*written}
    return all(any(stands_for(one, letter) for one in kinds) for letter in meant) and all(
        any(stands_for(one, letter) for letter in meant) for one in kinds
    )


def _spelling(text: str) -> _Spelling:
    return _remembered(text) if len(text) < 100 else _taken_apart(text)


def _taken_apart(text: str) -> _Spelling:
    bare = "".join(c for c in text if kind(c) != Kind.ACCENT)
    parts = ["".join(part) for _, part in groupby(bare, lambda c: kind(c) == Kind.GAP)]
    if kind(text[0]) == Kind.GAP:
        parts.insert(0, "")
    pieces, gaps = parts[::2], parts[1::2]
    letters = "".join(pieces)
    runs = ["".join(run) for _, run in groupby(letters, shape)]
    run_of = [number for number, run in enumerate(runs) for _ in run] + [len(runs)]
    places = (run_of[count] for count in accumulate(map(len, pieces)))
    lone = all(kind(c) == Kind.MARK for piece in pieces for c in piece[1:])
    return _Spelling(
        letters,
        runs,
        list(zip(places, gaps, strict=False)),
        frozenset(text) - frozenset(bare),
        lone and len(pieces) > 1,
    )


_remembered = lru_cache(maxsize=2**14)(_taken_apart)
