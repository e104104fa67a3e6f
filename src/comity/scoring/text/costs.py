"""The options of the steps that use a lexicon: what they assume about how people write."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SplittingCosts:
    """Each cost is the negative log-probability, in nats, of writing a word in some way."""

    new_word: float = 6.5
    """For a word that the lexicon lacks, such as a name. Each of its letters costs as well."""
    new_letter: float = 2.4
    unpronounceable_letter: float = 3.0
    joined_words: float = 5.0
    """For joining words at all. Each space that is left out costs `missing_space` as well."""
    missing_space: float = 5.5
    phrase: float | None = None
    """For a stock phrase such as "you are a", which is far likelier than its words suggest."""
    personal_word: float = 0.0
    """Taken off for "you" and the like, which joined sentences have and names do not."""
    abusive_lift: float = 2.5
    """A word counts as abusive if it is this much likelier to be disguised than to be used."""


@dataclass(frozen=True, kw_only=True)
class SpellingCosts(SplittingCosts):
    """The further costs and limits of correcting spelling."""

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
    punctuation: float = 1.5
    """For each mark that stands between two words with no space."""
    stars_as_punctuation: float = 6.0
    unrated_word: float = 16.0
    """For a word that the lexicon lists with no frequency."""
    ordinary_word: float = 12.5
    """Between words that cost less than this, punctuation is only punctuation."""
    neighbouring_key: float = 13.0
    """For a wrong letter that lies beside the right one on a QWERTY keyboard."""
    capitalised: float = 0.0
    """Added to each candidate for a capitalised word, which is more often a name."""
    longest_acronym: int = 0
    """A word in capitals is never corrected if it has no more letters than this."""
    shortest_corrected: int = 1
    """A word of plain letters is never corrected if it has fewer than this."""
    benefit_of_doubt: bool = False
    """Whether a harmless reading beats an abusive one that is likelier only as a disguise.

    With it "whrre" is "where", and the stars in "c*d" and "*it" are punctuation.
    """
