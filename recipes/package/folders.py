"""Writing each model's folder, with its card."""

import shutil
from pathlib import Path

import pandas as pd

from comity.scoring.storage.folder import write_folder
from comity.scoring.storage.manifest import Manifest
from recipes.languages import language_table
from recipes.multilingual.card import languages_section
from recipes.multilingual.model import with_languages
from recipes.package import models
from recipes.settings import Recipe

_ABOUT = {
    "default": "Spelling is corrected, and part of `fast` and a GRU screen the windows. The "
    "suspect ones also go to `sentence-transformers/all-MiniLM-L6-v2` (Apache-2.0), tuned here, "
    "and the scores are averaged.",
    "fast": "A small network over words and letters, for English only. It sees three words at a "
    "time, so it follows negation, quotation and veiled abuse far less well than `default`.",
}


def write_models(recipe: Recipe, output: Path) -> None:
    for name, build in (("fast", models.fast), ("default", models.default)):
        manifest, figures = build(recipe)
        print(f"{name}, on validation rows:\n{figures.round(4).to_string()}")
        languages = ""
        if name == "default":
            manifest = with_languages(recipe, manifest)
            languages = languages_section(recipe, manifest)
        write_folder(output / name, manifest, _card(name, manifest, figures, languages))
    shutil.copyfile(language_table(recipe), output / "languages.npz")


def _card(name: str, manifest: Manifest, figures: pd.Series, languages: str) -> str:
    thresholds = zip(manifest.labels, manifest.thresholds, strict=True)
    template = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    return template.format(
        name=name,
        about=_ABOUT[name],
        languages=languages,
        thresholds=", ".join(f"`{label}` {value}" for label, value in thresholds),
        figures="\n".join(f"| {what} | {value:.4f} |" for what, value in figures.items()),
    )
