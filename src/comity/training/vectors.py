"""Word vectors: learned from the corpus, read from a file, or downloaded by name."""

import gzip
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pooch

from comity.errors import InputError, UnavailableError
from comity.scoring.arrays import Floats
from comity.scoring.tokenizers.vocabulary import tokens
from comity.training.settings import Settings

DOWNLOADS = {
    "glove-cc": "https://nlp.stanford.edu/data/glove.840B.300d.zip",
    "glove-twitter": "https://nlp.stanford.edu/data/glove.twitter.27B.zip",
    "fasttext": "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.en.300.vec.gz",
}
_WIDTH = 100  # Of vectors that are learned here; gensim's default, which the paper used.


def vectors_for(settings: Settings, words: Sequence[str], texts: Sequence[str]) -> Floats:
    """Return a row for padding, then one for each word. A word with no vector starts at zero."""
    if settings.representation == "scratch":
        rng = np.random.default_rng(settings.seed)
        known = dict(zip(words, rng.uniform(-0.05, 0.05, (len(words), _WIDTH)), strict=True))
    elif settings.representation == "word2vec" and not settings.vectors:
        sentences = list(map(tokens, texts))
        # One worker, or the same seed would not give the same vectors.
        learned = _gensim("learning word2vec vectors").Word2Vec(
            sentences, vector_size=_WIDTH, min_count=1, workers=1, seed=settings.seed
        )
        known = {word: learned.wv[word] for word in words if word in learned.wv}
    else:
        path = Path(settings.vectors or _download(settings.representation))
        known = read_vectors(path, {*words, *map(str.lower, words)}, settings.representation)
    table = np.zeros((len(words) + 1, len(next(iter(known.values())))), np.float32)
    for row, word in enumerate(words, 1):
        table[row] = known.get(word, known.get(word.lower(), 0))
    return table


def read_vectors(path: Path, wanted: set[str], kind: str) -> dict[str, Floats]:
    """Return the wanted words' vectors from a GloVe, fastText or word2vec file."""
    if not path.is_file():
        raise UnavailableError(f"there is no file of vectors at {path}")
    try:
        found = dict(
            _binary(path, wanted, kind) if ".bin" in path.suffixes else _text(path, wanted)
        )
    except UnavailableError:
        raise
    except (ValueError, OSError, EOFError, NotImplementedError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a file of {kind} vectors: {error}") from error
    if not found:
        raise InputError(f"{path} has a vector for none of the training words")
    return found


def _gensim(purpose: str) -> Any:
    try:
        import gensim.models
    except ModuleNotFoundError as error:
        raise UnavailableError(
            f"{purpose} needs gensim, which the train extra leaves out from Python 3.14: "
            "run pip install gensim, or give --vectors a text file of vectors"
        ) from error
    return gensim.models


def _binary(path: Path, wanted: set[str], kind: str) -> Mapping[str, Floats]:
    models = _gensim(f"reading {path.name}")
    if kind == "fasttext":
        stored = models.fasttext.load_facebook_vectors(str(path))
    else:
        stored = models.KeyedVectors.load_word2vec_format(str(path), binary=True)
    return {word: stored[word] for word in wanted if word in stored}


def _text(path: Path, wanted: set[str]) -> Iterator[tuple[str, Floats]]:
    # Not gensim's reader: it holds all two million words, and fails on GloVe's with spaces.
    keys, width = {word.encode(): word for word in wanted}, 0
    with _opened(path) as lines:
        for number, line in enumerate(lines, 1):
            word, _, rest = line.partition(b" ")
            if number == 1 and not (word.isdigit() and rest.strip().isdigit()):
                word = word.removeprefix(b"\xef\xbb\xbf")
            elif number == 1:  # A header of two counts.
                continue
            width = width or len(rest.split())
            if word in keys and len(values := rest.split()) <= width:
                if len(values) < width or not width:
                    raise ValueError(f"line {number} has {len(values)} numbers, not {width}")
                yield keys.pop(word), np.array(values, np.float32)


def _opened(path: Path) -> IO[bytes] | gzip.GzipFile:
    if path.suffix == ".zip":  # GloVe Twitter's holds several widths; the paper took the widest.
        with zipfile.ZipFile(path) as archive:
            return archive.open(max(archive.infolist(), key=lambda member: member.file_size))
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def _download(name: str) -> str:
    url = DOWNLOADS[name]
    try:
        cache, file = pooch.os_cache("comity"), url.rpartition("/")[2]
        return str(pooch.retrieve(url, None, file, cache, progressbar=sys.stderr.isatty()))
    except OSError as error:
        raise UnavailableError(
            f"cannot download {name} from {url} ({type(error).__name__}); "
            "give a local copy with --vectors"
        ) from error
