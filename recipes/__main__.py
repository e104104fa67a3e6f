"""Rebuild the bundled models. A stopped run goes on from the work files that it left."""

import argparse
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

from comity.scoring.storage.folder import locate
from recipes.corpus import corpus
from recipes.languages import language_table
from recipes.multilingual.packing import packed
from recipes.package.folders import write_models
from recipes.settings import Recipe
from recipes.students import networks
from recipes.teachers.targets import targets
from recipes.vocabulary.grams import gram_vectors


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of tables")
    parser.add_argument("--previous", type=Path, required=True, help="the last default model")
    parser.add_argument("--glove", type=Path, help="GloVe as text (glove.txt in the work folder)")
    parser.add_argument("--dictionaries", type=Path, default=Recipe.dictionaries)
    parser.add_argument("--settings", type=Path, default=Path(__file__).with_name("settings.toml"))
    parser.add_argument("--work", type=Path, default=Path("build/recipe"))
    parser.add_argument("--output", type=Path, default=locate("default").parent)
    options = parser.parse_args(arguments)
    settings = tomllib.loads(options.settings.read_text(encoding="utf-8"))
    options.work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(
        settings, options.data, options.work, options.previous, options.glove, options.dictionaries
    )
    students = networks.transformer, networks.gru, networks.trigram, packed
    steps: dict[str, Callable[[], object]] = {
        "corpus": lambda: corpus(recipe),
        "vocabulary": lambda: (gram_vectors(recipe), language_table(recipe)),
        "teach": lambda: targets(recipe),
        "distil": lambda: [student(recipe) for student in students],
        "package": lambda: write_models(recipe, options.output),
    }
    for number, (name, step) in enumerate(steps.items(), 1):
        print(f"Step {number} of {len(steps)}: {name}", flush=True)
        step()


if __name__ == "__main__":
    main()
