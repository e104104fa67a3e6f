"""The speller's options: what it assumes about how people misspell and disguise words."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SpellingCosts:
    """Each cost is the negative log-probability, in nats, of writing a word in some way."""

    symbols_for_letters: float = 4.0
    """As in "5tupid"."""
    star_for_letter: float = 3.5
    """As in "st*pid"."""
    stars_for_letters: float = 5.0
    """As in "st*d", where the stars do not match the hidden letters in number."""
    inner_punctuation: float = 8.0
    """As in "stu-pid"."""
    repeated_letter: float = 5.0
    phonetic: float = 8.5
    """As in "stupyd"."""
    missing_vowels: float = 8.5
    swapped_letters: float = 8.5
    similar_letter: float = 9.0
    """As in "stupld"."""
    missing_letter: float = 9.5
    wrong_vowel: float = 10.0
    extra_letter: float = 11.0
    wrong_letter: float = 13.0
    joined_words: float = 5.0
    """For the first space that is left out; each further one costs `missing_space`."""
    missing_space: float = 5.5
    punctuation: float = 1.5
    """For each mark that stands between two words with no space."""
    stars_as_punctuation: float = 6.0
    new_word: float = 6.5
    """For a word that the lexicon lacks, such as a name. Each of its letters costs as well."""
    new_letter: float = 2.4
    unpronounceable_letter: float = 3.0
    unrated_word: float = 16.0
    """For a word that the lexicon lists with no frequency."""
    ordinary_word: float = 12.5
    """Between words that cost less than this, punctuation is only punctuation."""
