"""Word vectors: learned from the corpus, read from a file, or downloaded by name."""

import gzip
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat, takewhile
from pathlib import Path
from typing import IO

import fasttext
import numpy as np
import pooch
from numpy.typing import NDArray

from comity.errors import InputError, UnavailableError
from comity.scoring.arrays import Floats
from comity.scoring.tokenizers.vocabulary import tokens
from comity.training.settings import Settings
from comity.training.word2vec import learn_vectors

DOWNLOADS = {
    "glove-cc": "https://nlp.stanford.edu/data/glove.840B.300d.zip",
    "glove-twitter": "https://nlp.stanford.edu/data/glove.twitter.27B.zip",
    "fasttext": "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.en.300.vec.gz",
}
_WIDTH = 100  # Of vectors that are learned here; gensim's default, which the paper used.


def vectors_for(settings: Settings, words: Sequence[str], texts: Sequence[str]) -> Floats:
    """Return a row for padding, then one for each word. A word with no vector starts at zero."""
    known: Mapping[str, NDArray[np.floating]]
    if settings.representation == "scratch":
        rng = np.random.default_rng(settings.seed)
        known = dict(zip(words, rng.uniform(-0.05, 0.05, (len(words), _WIDTH)), strict=True))
    elif settings.representation == "word2vec" and not settings.vectors:
        known = learn_vectors(list(map(tokens, texts)), _WIDTH, settings.seed)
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
    binary = _fasttext_binary if kind == "fasttext" else _word2vec_binary
    try:
        found = dict((binary if ".bin" in path.suffixes else _text)(path, wanted))
    except (ValueError, OSError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a file of {kind} vectors: {error}") from error
    if not found:
        raise InputError(f"{path} has a vector for none of the training words")
    return found


def _fasttext_binary(path: Path, wanted: set[str]) -> Iterator[tuple[str, Floats]]:
    model = fasttext.load_model(str(path))
    return ((word, model.get_word_vector(word)) for word in wanted)


def _word2vec_binary(path: Path, wanted: set[str]) -> Iterator[tuple[str, Floats]]:
    """After a line of two counts, each word is followed by a space and its 32-bit numbers."""
    keys = {word.encode(): word for word in wanted}
    with _opened(path) as file:
        count, width = map(int, file.readline(100).split())
        for _ in range(count):
            word = b"".join(
                takewhile(lambda byte: byte not in (b" ", b""), map(file.read, repeat(1)))
            )
            vector = np.frombuffer(file.read(4 * width), "<f4").reshape(width)
            if word.strip() in keys:
                yield keys[word.strip()], vector


def _text(path: Path, wanted: set[str]) -> Iterator[tuple[str, Floats]]:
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
