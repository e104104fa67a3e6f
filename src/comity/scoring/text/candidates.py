"""The words that a misspelt or disguised one may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterator

from comity.scoring.text.costs import SpellingCosts
from comity.scoring.text.wildcards import WildcardIndex
from comity.scoring.text.words import DIGITS_AS_LETTERS, Candidate, WordModel

_Slip = tuple[str, float, dict[str, float]]
"""A word, the cost of mistyping it so, and the log-probabilities that rate that kind of slip."""

_AS_LETTERS = DIGITS_AS_LETTERS | str.maketrans("@$!|+(", "asiltc")
_SOUND_FOR = str.maketrans("cqzyv", "kksiu")
_SOUNDS = (("ph", "f"), ("x", "ks"), ("ie\n", "i\n"), ("ey\n", "i\n"), ("ah\n", "a\n"))
_SIMILAR = {"il", "li", "vu", "qg", "jy", "ji", "wu"}  # The letter typed, then the one meant.
_VOWELS = frozenset("aeiou")
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
}
_NEIGHBOURS = {
    key + other
    for key, (row, column) in _KEYS.items()
    for other, (other_row, other_column) in _KEYS.items()
    if abs(row - other_row) <= 1 and abs(column - other_column) <= 1
}
_DOUBLE = re.compile(r"(.)(?=\1)")
_LATER_VOWEL = re.compile(r"[aeiou](?<=..)")
_MARKS = re.compile(r"[^a-z0-9]")
_NOT_LETTER = re.compile(r"[^a-z]")
_STARS = re.compile(r"[*#%]+")
_MASKABLE = 4_000  # A starred word is sought among this many of the likeliest.


def _sounds(lines: str) -> list[str]:
    """Return each line with one spelling for a sound, and no letter twice running."""
    for spelling, usual in _SOUNDS:
        lines = lines.replace(spelling, usual)
    return _DOUBLE.sub("", lines.translate(_SOUND_FOR)).split()


def _consonants(lines: str) -> str:
    """Return each line with no vowel after its first letter, and no letter twice running."""
    return _DOUBLE.sub("", _LATER_VOWEL.sub("", lines))


def _is_subsequence(part: str, whole: str) -> bool:
    letters = iter(whole)
    return all(letter in letters for letter in part)


class CandidateFinder:
    """Finds words near a written one, each rated by how likely it is less the cost of the edit."""

    def __init__(self, words: WordModel, costs: SpellingCosts) -> None:
        self._words, self._costs = words, costs
        used, disguised = words.used, words.disguised
        # Nobody stars out a harmless word, so there the leaning to abuse counts twice.
        ranked = sorted(disguised, key=lambda word: used[word] - 2 * disguised[word])
        self._maskable = WildcardIndex(ranked[:_MASKABLE])
        lines = "\n".join([*ranked, ""])
        self._by_sound, self._by_consonants = defaultdict(list), defaultdict(list)
        # As in SymSpell, words are filed under each way of deleting one letter.
        self._by_deletion: dict[str, tuple[str, ...]] = {}
        filed = self._by_deletion.get
        skeletons = _consonants(lines).split()
        for word, sound, skeleton in zip(ranked, _sounds(lines), skeletons, strict=True):
            self._by_sound[sound].append(word)
            self._by_consonants[skeleton].append(word)
            for shorter in {word[:at] + word[at + 1 :] for at in range(len(word))}:
                self._by_deletion[shorter] = (*filed(shorter, ()), word)

    def candidates(self, written: str) -> list[Candidate]:
        """Return the readings of `written` as one word."""
        if not written.isalpha():
            return [*self._with_symbols(written)]
        deliberate = [*self._respellings(written)]
        slips = [*self._omissions_and_swaps(written), *self._wrong_letters(written)]
        if self._costs.benefit_of_doubt and slips:
            slips = self._without_doubtful_abuse(slips)
        return deliberate + [(rating[word] - cost, word) for word, cost, rating in slips]

    def _without_doubtful_abuse(self, slips: list[_Slip]) -> list[_Slip]:
        """Drop the abusive words unless one is the likeliest even as an honest typing mistake."""
        used, abusive = self._words.used, self._words.abusive
        likeliest = max([(used[word] - cost, word) for word, cost, _ in slips])[1]
        return slips if likeliest in abusive else [slip for slip in slips if slip[0] not in abusive]

    def _with_symbols(self, written: str) -> Iterator[Candidate]:
        """Read digits and marks as the letters that they resemble, as noise, or as wildcards."""
        costs, disguised = self._costs, self._words.disguised
        letters = sum(map(str.isalpha, written))
        digits = sum(map(str.isdigit, written))
        if not letters or digits > 2 * letters:
            return
        inner = letters > 2 and written[0].isalpha() and written[-1].isalpha()
        readings = {_MARKS.sub("", written): costs.inner_punctuation} if inner else {}
        for variant in (written, written.replace("1", "l")):
            if (reading := variant.translate(_AS_LETTERS)).isalpha():
                readings[reading] = costs.symbols_for_letters
            elif letters > 2:
                readings[_MARKS.sub("", reading)] = costs.inner_punctuation
        for reading, cost in readings.items():
            if reading in disguised:
                yield disguised[reading] - cost, reading
            elif reading.isalpha() and letters > 2:
                yield from (
                    (chance - cost / 2, word) for chance, word in self._respellings(reading)
                )
                for word, further, _ in self._omissions_and_swaps(reading):
                    yield disguised[word] - further - cost / 2, word
        if not (costs.benefit_of_doubt and digits >= min(letters, 2)):  # As in "who1975".
            yield from self._with_wildcards(written, letters)

    def _with_wildcards(self, written: str, letters: int) -> Iterator[Candidate]:
        """Read each mark as one hidden letter, or a run of stars as any few."""
        costs, patterns = self._costs, {}
        starred = _STARS.search(written)
        if (starred and len(written) > 2) or letters > 2 or "--" in written or "__" in written:
            unstarred = costs.inner_punctuation + 2 * sum(map(str.isdigit, written))
            patterns[_NOT_LETTER.sub("?", written)] = (
                costs.star_for_letter if starred else unstarred
            )
        if starred and len(written) > 2 and _STARS.sub("", written).isalpha():
            patterns[_STARS.sub("*", written)] = costs.stars_for_letters
        for pattern, cost in patterns.items():
            if word := self._maskable.first(pattern):
                yield self._words.disguised[word] - cost, word

    def _respellings(self, written: str) -> Iterator[Candidate]:
        """Undo repeated letters and phonetic spelling."""
        for word in self._by_sound.get(_sounds(written + "\n")[0], ()):
            cost = self._costs.phonetic
            if _DOUBLE.sub("", word) == _DOUBLE.sub("", written):
                cost = self._costs.repeated_letter + 1.5 * (not _is_subsequence(word, written))
            yield self._words.disguised[word] - cost - abs(len(word) - len(written)) / 2, word

    def _omissions_and_swaps(self, written: str) -> Iterator[_Slip]:
        costs, disguised = self._costs, self._words.disguised
        if len(written) < 3:
            return
        for word in self._by_consonants.get(_consonants(written), ()):
            if 0 < (missing := len(word) - len(written)) < 4 and _is_subsequence(written, word):
                yield word, costs.missing_vowels + missing - 1, disguised
        for form, cost in {_DOUBLE.sub("", written): costs.repeated_letter / 2, written: 0}.items():
            for word in self._by_deletion.get(form, ()):
                if word[0] == form[0]:
                    yield word, cost + costs.missing_letter, disguised
            for at in range(1, len(form) + 1):
                word = f"{form[:at]}{form[at + 1 : at + 2]}{form[at : at + 1]}{form[at + 2 :]}"
                if word in disguised:
                    yield word, cost + costs.swapped_letters, disguised

    def _wrong_letters(self, written: str) -> Iterator[_Slip]:
        """Undo one letter too many, or one wrong."""
        costs, mistyped = self._costs, self._words.mistyped
        for at, typed in enumerate(written):
            if (shorter := written[:at] + written[at + 1 :]) in mistyped:
                yield shorter, costs.extra_letter + 2 * (at == 0), mistyped
            for word in self._by_deletion.get(shorter, ()):
                if word[:at] + word[at + 1 :] != shorter:
                    continue
                if (pair := typed + word[at]) in _SIMILAR:
                    yield word, costs.similar_letter, self._words.disguised
                elif at > 0 and _VOWELS.issuperset(pair):
                    yield word, costs.wrong_vowel, mistyped
                else:
                    near = pair in _NEIGHBOURS
                    yield word, costs.neighbouring_key if near else costs.wrong_letter, mistyped
