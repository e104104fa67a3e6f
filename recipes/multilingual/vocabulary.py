"""The encoder's sub-word pieces, in lower case and less those that our languages never use."""

import json
import re
from pathlib import Path
from typing import Any

import tokenizers
import wordfreq
from transformers import AutoTokenizer

from comity.scoring.text.any_script import tidy
from comity.scoring.tokenizers.pieces import Pieces, PieceTokenizer
from recipes.multilingual.rows import foreign_rows
from recipes.settings import Recipe

_SPECIAL = {"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3}
# Few other languages are written in Devanagari, Hangul, kana or Han, so all such pieces stay.
_ALWAYS_KEPT = re.compile(
    "▁?(?:[\u0900-\u097f]|[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
    "|[!-\u017f\u0400-\u045f\u0621-\u064a\u2600-\u27bf\U0001f300-\U0001faff])?"
)


def tokenizer(recipe: Recipe) -> PieceTokenizer:
    """Return the tokenizer that is trained with and shipped."""
    pieces = Pieces(_definition_file(recipe))
    limit = recipe.settings["multilingual"]["tokens"] - 2
    return PieceTokenizer(pieces, limit=limit, prefix=[_SPECIAL["<s>"]], suffix=[_SPECIAL["</s>"]])


def original_ids(recipe: Recipe) -> list[int]:
    """Return, for each of our pieces, its row in the pretrained encoder's vectors."""
    originals = _lower_case_pieces(recipe)
    ours = json.loads(_definition_file(recipe).read_bytes())["model"]["vocab"]
    return [originals[piece][0] for piece, _ in ours]


def _definition_file(recipe: Recipe) -> Path:
    def write(path: Path) -> None:
        text = json.dumps(_pruned(recipe), ensure_ascii=False, separators=(",", ":"))
        path.write_text(text, encoding="utf-8")

    return recipe.file("multilingual_pieces.json", write)


def _lower_case_pieces(recipe: Recipe) -> dict[str, tuple[int, float]]:
    """Map pieces to their id and log chance. One known only with capitals, such as a German noun,
    lends its vector to its lower-case form."""
    original: Any = AutoTokenizer.from_pretrained(recipe.settings["multilingual"]["encoder"])
    listed = json.loads(original.backend_tokenizer.to_str())["model"]["vocab"]
    pieces: dict[str, tuple[int, float]] = {}
    for number, (piece, chance) in sorted(
        enumerate(listed), key=lambda e: e[1][0] != e[1][0].lower()
    ):
        pieces.setdefault(piece.lower(), (number, round(chance, 3)))
    return pieces


def _pruned(recipe: Recipe) -> dict[str, Any]:
    settings = recipe.settings["multilingual"]
    pieces = [(piece, chance) for piece, (_, chance) in _lower_case_pieces(recipe).items()]
    reader = tokenizers.Tokenizer.from_str(json.dumps(_definition(pieces)))
    texts = foreign_rows(recipe).query("split == 'train'").text.tolist()
    for language, count in settings["common_words"].items():
        words = wordfreq.top_n_list(language, count)
        texts += [tidy(" ".join(words[at : at + 100])) for at in range(0, len(words), 100)]
    used = {*_SPECIAL.values(), *(n for each in reader.encode_batch(texts) for n in each.ids)}
    return _definition(
        [each for n, each in enumerate(pieces) if n in used or _ALWAYS_KEPT.fullmatch(each[0])]
    )


def _definition(pieces: list[tuple[str, float]]) -> dict[str, Any]:
    """Return a `tokenizer.json` for text that is already tidied."""
    spaces = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": spaces,
        "decoder": spaces,
        "model": {"type": "Unigram", "unk_id": _SPECIAL["<unk>"], "vocab": pieces},
    }
