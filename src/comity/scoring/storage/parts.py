"""Turning a manifest's parts into JSON and data files, and back.

A part is a dataclass, stored as its `type` and its fields. A field's name says how its value is
stored: as other parts (`_PART_TYPES`), as the name of a file (`_FILE_KINDS`), or as it is.
"""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from comity.scoring.correction.layer import Correction
from comity.scoring.correction.ngrams import CharacterNgrams
from comity.scoring.scorers import Average, BySentence, Cascade, Deferred, Network, Scorer
from comity.scoring.storage.manifest import Calibration, LanguageScorer, Manifest
from comity.scoring.text.lexicon import Lexicon
from comity.scoring.text.steps import STEP_TYPES
from comity.scoring.text.windows import Windows, WindowsAndSentences
from comity.scoring.tokenizers.grams import GramTokenizer
from comity.scoring.tokenizers.lexicon import LexiconTokenizer
from comity.scoring.tokenizers.pieces import Pieces, PieceTokenizer
from comity.scoring.tokenizers.vocabulary import TfidfTokenizer, WordTokenizer

_SCORERS = (Network, Average, Cascade, BySentence)
_PART_TYPES: dict[str, tuple[Any, ...]] = {
    "text_steps": tuple(STEP_TYPES.values()),
    "windows": (Windows, WindowsAndSentences),
    "sentence_windows": (Windows,),
    "scorer": _SCORERS,
    "scorers": _SCORERS,
    "cheap": _SCORERS,
    "costly": _SCORERS,
    "tokenizer": (GramTokenizer, LexiconTokenizer, PieceTokenizer, TfidfTokenizer, WordTokenizer),
    "calibration": (Calibration,),
    "language_scorers": (LanguageScorer,),
    "corrections": (Correction,),
    "ngrams": (CharacterNgrams,),
}


@dataclass(frozen=True)
class _FileKind:
    suffix: str
    read: Callable[[Path], Any]
    write: Callable[[Any, Path], object]


_JSON = _FileKind(
    ".json",
    lambda path: json.loads(path.read_bytes()),
    lambda value, path: path.write_text(json.dumps(value)),
)
_ARRAY = _FileKind(".npy", np.load, lambda value, path: np.save(path, value))
_FILE_KINDS = {
    "onnx": _FileKind(".onnx", Path.read_bytes, lambda value, path: path.write_bytes(value)),
    "grams": _ARRAY,
    "hashes": _ARRAY,
    "ngram_weights": _ARRAY,
    "lexicon": _FileKind(".npz", Lexicon.load, Lexicon.save),
    "pieces": _FileKind(".json", Pieces, Pieces.save),
    "words": _JSON,
    "idf": _JSON,
}


def from_json(
    stored: dict[str, Any],
    path_of: Callable[[str], Path],
    guard: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Manifest:
    """Build a manifest. `path_of` gives the path of a file that it names.

    A language's scorer is read only when first needed, within `guard`.
    """
    read: dict[tuple[str, str], Any] = {}  # Parts that name one file share one copy of it.

    def value_of(name: str, value: Any) -> Any:
        if name in _FILE_KINDS and value is not None:
            if (name, value) not in read:
                read[name, value] = _FILE_KINDS[name].read(path_of(value))
            return read[name, value]
        if name not in _PART_TYPES:
            return value
        if isinstance(value, list):
            return [value_of(name, each) for each in value]
        types, options = {part.type: part for part in _PART_TYPES[name]}, dict(value)
        if (chosen := options.pop("type")) not in types:
            raise ValueError(f"{name} has the type {chosen!r}, not one of {', '.join(types)}")
        return build(types[chosen], options)

    def load(declared: dict[str, Any]) -> Scorer:
        with guard():
            scorer: Scorer = value_of("scorer", declared)
            if scorer.label_count != len(stored["calibration"]["slopes"]):
                raise ValueError(f"a language's scorer has {scorer.label_count} labels")
            return scorer

    def build(part: Any, options: dict[str, Any]) -> Any:
        later = {}
        if part is LanguageScorer:
            later["scorer"] = Deferred(partial(load, options.pop("scorer")))
        return part(**{name: value_of(name, value) for name, value in options.items()}, **later)

    manifest: Manifest = build(Manifest, stored)
    return manifest


def to_json(manifest: Manifest, folder: Path) -> dict[str, Any]:
    """Write a manifest's data files into a folder, and return the JSON that names them."""
    written: dict[int, str] = {}

    def value_of(name: str, value: Any) -> Any:
        if name in _FILE_KINDS and value is not None:
            if id(value) not in written:
                kind = _FILE_KINDS[name]
                stem = "network" if name == "onnx" else name
                written[id(value)] = f"{len(written) + 1}-{stem}{kind.suffix}"
                kind.write(value, folder / written[id(value)])
            return written[id(value)]
        if name not in _PART_TYPES:
            return value
        if isinstance(value, list | tuple):
            return [value_of(name, each) for each in value]
        if isinstance(value, Deferred):
            value = value.scorer
        return {"type": value.type} | options_of(value)

    def options_of(part: Any) -> dict[str, Any]:
        return {each.name: value_of(each.name, getattr(part, each.name)) for each in fields(part)}

    return options_of(manifest)
