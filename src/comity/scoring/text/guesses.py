"""The words that a misspelt or disguised one may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

from comity.scoring.text.costs import SpellingCosts

Guess = tuple[float, str]
"""The log-probability of meaning some words and writing them so, and those words."""

_LETTER_FOR = str.maketrans("0123456789@$!|+(", "oizeasgtbgasiltc")
_SOUND_FOR = str.maketrans("cqzyv", "kksiu")
_SOUNDS = (("ph", "f"), ("x", "ks"), ("ie\n", "i\n"), ("ey\n", "i\n"), ("ah\n", "a\n"))
_LOOK_ALIKE = {"il", "li", "vu", "qg", "jy", "ji", "wu"}
_VOWELS = frozenset("aeiou")
_DOUBLE = re.compile(r"(.)(?=\1)")
_LATER_VOWEL = re.compile(r"(?<=.)[aeiou]")
_MARKS = re.compile(r"[^a-z0-9]")
_STARRED = re.compile(r"[*#%]+")
_MASKABLE = 4_000  # A masked word is sought among this many of the likeliest.


def _sounds(lines: str) -> list[str]:
    """Return each line with one spelling for a sound, and no letter twice running."""
    for spelling, usual in _SOUNDS:
        lines = lines.replace(spelling, usual)
    return _DOUBLE.sub("", lines.translate(_SOUND_FOR)).split()


def _consonants(lines: str) -> str:
    """Return each line with no vowel after its first letter, and no letter twice running."""
    return _DOUBLE.sub("", _LATER_VOWEL.sub("", lines))


def _within(part: str, whole: str) -> bool:
    letters = iter(whole)
    return all(letter in letters for letter in part)


class Guesser:
    """Weighs how likely a word is against how far it is from what was written.

    `used` and `disguised` hold log-probabilities: how often each word is written, and how often
    it is the one that a writer hides. A slip of the finger is rated between the two.
    """

    def __init__(
        self, used: Mapping[str, float], disguised: Mapping[str, float], costs: SpellingCosts
    ) -> None:
        self._costs = costs
        self._disguised = disguised
        self.slipped = {word: (used[word] + chance) / 2 for word, chance in disguised.items()}
        # Nobody stars out a harmless word, so there the leaning to abuse counts twice.
        words = sorted(disguised, key=lambda word: used[word] - 2 * disguised[word])
        self._maskable = "\n".join(["", *words[:_MASKABLE], ""])
        lines = "\n".join([*words, ""])
        self._by_sound, self._by_consonants = defaultdict(list), defaultdict(list)
        consonants = _consonants(lines).split()
        for word, sound, bare in zip(words, _sounds(lines), consonants, strict=True):
            self._by_sound[sound].append(word)
            self._by_consonants[bare].append(word)

    def guesses(self, written: str) -> Iterator[Guess]:
        """Yield readings of `written` as one word."""
        if written.isalpha():
            yield from self._tricks(written)
            yield from self._slips(written)
            return
        letters = sum(map(str.isalpha, written))
        if not letters or sum(map(str.isdigit, written)) > 2 * letters:
            return
        inner = letters > 2 and written[0].isalpha() and written[-1].isalpha()
        readings = {_MARKS.sub("", written): self._costs.inner_punctuation} if inner else {}
        for shaped in (written, written.replace("1", "l")):
            shaped = shaped.translate(_LETTER_FOR)
            if shaped.isalpha() or letters > 2:
                readings[_MARKS.sub("", shaped)] = (
                    self._costs.symbols_for_letters
                    if shaped.isalpha()
                    else self._costs.inner_punctuation
                )
        for reading, cost in readings.items():
            if reading in self._disguised:
                yield self._disguised[reading] - cost, reading
            elif reading.isalpha() and letters > 2:
                yield from ((chance - cost / 2, word) for chance, word in self._tricks(reading))
        yield from self._unmasked(written, letters)

    def _unmasked(self, written: str, letters: int) -> Iterator[Guess]:
        """Read each mark as one hidden letter, or a run of stars as any few."""
        starred = _STARRED.search(written)
        patterns = {}
        if (starred and len(written) > 2) or letters > 2 or "--" in written or "__" in written:
            cost = (
                self._costs.star_for_letter
                if starred
                else self._costs.inner_punctuation + 2 * sum(map(str.isdigit, written))
            )
            patterns[re.sub(r"[^a-z]", ".", written)] = cost
        if starred and len(written) > 2 and _STARRED.sub("", written).isalpha():
            patterns[_STARRED.sub(".{1,3}", written)] = self._costs.stars_for_letters
        for pattern, cost in patterns.items():
            if found := re.search(f"\n({pattern})\n", self._maskable):
                yield self._disguised[found[1]] - cost, found[1]

    def _tricks(self, written: str) -> Iterator[Guess]:
        """Undo repeats, spelling by ear, lost letters and swapped ones."""
        known, single = self._disguised, _DOUBLE.sub("", written)
        for word in self._by_sound.get(_sounds(written + "\n")[0], ()):
            cost = self._costs.repeated_letter + 1.5 * (not _within(word, written))
            cost = cost if _DOUBLE.sub("", word) == single else self._costs.phonetic
            yield known[word] - cost - abs(len(word) - len(written)) / 2, word
        if len(written) < 3:
            return
        for word in self._by_consonants.get(_consonants(written), ()):
            if 0 < len(word) - len(written) < 4 and _within(written, word):
                yield (
                    known[word] - self._costs.missing_vowels - (len(word) - len(written) - 1),
                    word,
                )
        for form, cost in {single: self._costs.repeated_letter / 2, written: 0}.items():
            for at in range(1, len(form) + 1):
                head, tail = form[:at], form[at:]
                for word in known.keys() & [head + letter + tail for letter in ascii_lowercase]:
                    yield known[word] - cost - self._costs.missing_letter, word
                if (word := head + tail[1:2] + tail[:1] + tail[2:]) in known:
                    yield known[word] - cost - self._costs.swapped_letters, word

    def _slips(self, written: str) -> Iterator[Guess]:
        """Undo one letter too many, or one wrong."""
        known = self.slipped
        for at, typed in enumerate(written):
            head, tail = written[:at], written[at + 1 :]
            if (word := head + tail) in known:
                yield known[word] - self._costs.extra_letter - 2 * (at == 0), word
            for word in known.keys() & [head + letter + tail for letter in ascii_lowercase]:
                if typed + word[at] in _LOOK_ALIKE:
                    yield self._disguised[word] - self._costs.similar_letter, word
                else:
                    vowels = at > 0 and {typed, word[at]} <= _VOWELS
                    yield (
                        known[word]
                        - (self._costs.wrong_vowel if vowels else self._costs.wrong_letter),
                        word,
                    )
