"""A comment being taken apart into what its reader sees and what its markup holds."""

from dataclasses import dataclass

from comity.scoring.text.draft import Draft
from comity.scoring.text.words import WordModel


@dataclass(slots=True)
class Page:
    """Nothing that a writer chose is thrown away unseen, or fake markup could hide abuse.

    It is moved out of the way instead, a line for each piece, so that it splits no word.
    """

    words: WordModel
    visible: Draft
    prose: Draft
    """Comments, titles, alt text and unknown tags. All of it is read."""
    values: Draft
    """Classes, styles and the like. They are read only if they spell something out."""
    links: Draft
    """Addresses, which are read only if they spell out abuse."""
