"""Build the table that names a text's language, from wordfreq's lists and from real comments."""

from pathlib import Path

from recipes.languages.table import write_table
from recipes.settings import Recipe


def language_table(recipe: Recipe) -> Path:
    """Return the file that is bundled as `models/languages.npz`."""
    return recipe.file("languages.npz", lambda path: write_table(recipe.data, path))
