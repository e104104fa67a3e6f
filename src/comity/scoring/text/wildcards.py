"""Finding the word that a pattern such as "st??id" or "st*d" stands for."""

from collections import defaultdict
from collections.abc import Sequence


class WildcardIndex:
    """Matches a pattern against all its words at once.

    A set of words is an integer whose bit `n` is word `n`, so `&` intersects two sets.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._longest = max(map(len, words), default=0)
        # The words that have a letter at an offset. A "$" stands after each word's last letter.
        having: dict[tuple[int, str], int] = defaultdict(int)
        for number, word in enumerate(words):
            for offset_and_letter in enumerate(word + "$"):
                having[offset_and_letter] |= 1 << number
        self._having = dict(having)

    def first(self, pattern: str) -> str | None:
        """Return the first word that matches. "?" is any letter, and "*" is one to three."""
        matching = {0: -1}  # The words that match so far, by the number of letters matched.
        for symbol in pattern + "$":
            further: dict[int, int] = {}
            for offset, words in matching.items():
                if symbol not in "?*":
                    words &= self._having.get((offset, symbol), 0)
                if words and offset <= self._longest:
                    for end in range(offset + 1, offset + (4 if symbol == "*" else 2)):
                        further[end] = further.get(end, 0) | words
            if not further:
                return None
            matching = further
        return self._words[min((words & -words).bit_length() for words in matching.values()) - 1]
