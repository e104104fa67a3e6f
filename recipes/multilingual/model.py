"""Adding the other languages to a finished English model."""

from dataclasses import replace

from comity.scoring.storage.manifest import LanguageScorer, Manifest
from comity.scoring.text.steps import RemoveMarkup, Tidy
from comity.scoring.text.windows import Windows
from recipes.multilingual import calibration
from recipes.multilingual.packing import packed
from recipes.settings import Recipe


def with_languages(recipe: Recipe, english: Manifest) -> Manifest:
    """Return the model with a scorer for the other languages, which its thresholds also serve."""
    settings, network = recipe.settings["multilingual"], packed(recipe)
    held = calibration.validation_rows(recipe, network)
    shifts = calibration.shifts(recipe, held)
    straight = calibration.calibration(recipe, held, english.thresholds)
    markup = [step for step in english.text_steps if isinstance(step, RemoveMarkup)]
    entry = LanguageScorer(
        languages=settings["languages"],
        text_steps=[*markup, Tidy()],
        windows=Windows(settings["window"]),
        scorer=network,
        calibration=calibration.bent(straight, held, english),
        shifts={language: shifts.get(language, 0.0) for language in settings["languages"]},
        steepness_in_doubt=settings["calibration"]["steepness_in_doubt"],
    )
    return replace(english, language_scorers=[entry])
