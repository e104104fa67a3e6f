"""What to train. Nothing here needs torch, so a mistake is reported at once."""

from dataclasses import dataclass, fields
from typing import Any

from comity.errors import InputError
from comity.training.preparation import PREPARATIONS

WORD_LIMIT, PIECE_LIMIT = 200, 128  # The most tokens that a network reads at once: the paper's.
WORD_NETWORKS = ("ffnn", "cnn", "gru", "lstm", "bilstm-cnn", "bigru-cnn")
TFIDF = ("tfidf", "tfidf-embedded")
PRETRAINED = ("glove-cc", "glove-twitter", "fasttext")
CHOICES: dict[str, tuple[str, ...]] = {
    "architecture": (*WORD_NETWORKS, "linear", "transformer"),
    "representation": ("scratch", "word2vec", *TFIDF, *PRETRAINED),
    "preparation": PREPARATIONS,
    "head": ("bare", "stacked", "mean-max"),
    "optimiser": ("adam", "rmsprop", "sgd"),
    "activation": ("relu", "tanh"),
}
NUMBERS: dict[str, tuple[type, float, float]] = {
    "epochs": (int, 1, 1000),
    "learning_rate": (float, 1e-8, 10),
    "batch_size": (int, 1, 100_000),
    "dropout": (float, 0, 0.95),
    "clipping": (float, 0, 1e6),
    "vocabulary": (int, 2, 10_000_000),
    "regularisation": (float, 1e-6, 1e6),
    "frozen_layers": (int, 0, 1000),
    "training_tokens": (int, 8, PIECE_LIMIT),
    "head_boost": (float, 1, 1000),
    "sample": (int, 20, 2**40),
    "seed": (int, 0, 2**31 - 1),
}
_EVERY = ("architecture", "preparation", "sample", "seed")
_TRANSFORMER = ("encoder", "head", "frozen_layers", "training_tokens", "head_boost")
_NEURAL = ("epochs", "learning_rate", "batch_size", "dropout", "optimiser", "clipping")


@dataclass(frozen=True)
class Settings:
    """One model's settings. Build it with `settings_from`, which checks them."""

    architecture: str
    representation: str = "scratch"
    vectors: str | None = None
    """A file of vectors, in place of a download."""
    preparation: str = "robust"
    encoder: str = "distilbert/distilbert-base-uncased"
    head: str = "bare"
    frozen_layers: int = 0
    """How many of an encoder's lowest layers stay as they are. With any, its embeddings do too."""
    training_tokens: int = PIECE_LIMIT
    """How much of a comment's start an encoder is trained on. All of a comment is scored."""
    head_boost: float = 1.0
    """How many times faster than its encoder a head learns, since it starts from nothing."""
    epochs: int = 5
    learning_rate: float = 2e-3
    batch_size: int = 32
    dropout: float = 0.2
    optimiser: str = "adam"
    clipping: float = 1.0
    """The largest norm that a gradient keeps; 0 for no limit."""
    activation: str = "relu"
    vocabulary: int = 20_000
    regularisation: float = 0.25
    sample: int | None = None
    """The most training rows to use."""
    seed: int = 0

    def in_use(self) -> dict[str, Any]:
        """Return the settings that this architecture reads."""
        return {name: getattr(self, name) for name in applicable(self.architecture)}


def applicable(architecture: str) -> tuple[str, ...]:
    if architecture == "linear":
        return (*_EVERY, "representation", "vocabulary", "regularisation")
    if architecture == "transformer":
        return (*_EVERY, *_TRANSFORMER, *_NEURAL)
    return (*_EVERY, "representation", "vectors", "vocabulary", "activation", *_NEURAL)


def check_setting(name: str, value: Any) -> None:
    if name in CHOICES:
        if value not in CHOICES[name]:
            raise InputError(f"{name} must be one of {', '.join(CHOICES[name])}, not {value!r}")
    elif name in NUMBERS:
        kind, least, most = NUMBERS[name]
        if type(value) not in (kind, int) or not least <= value <= most:
            number = "a whole number" if kind is int else "a number"
            raise InputError(f"{name} must be {number} from {least:g} to {most:g}, not {value!r}")
    elif name not in (known := [field.name for field in fields(Settings)]):
        raise InputError(f"there is no setting {name!r}; the settings are {', '.join(known)}")
    elif not isinstance(value, str):
        raise InputError(f"{name} must be a name or a path, not {value!r}")


def settings_from(given: dict[str, Any]) -> Settings:
    """Check settings, and fill in the architecture's defaults for the rest."""
    for name, value in given.items():
        check_setting(name, value)
    if (architecture := given.get("architecture")) is None:
        raise InputError(f"name an architecture: {', '.join(CHOICES['architecture'])}")
    if unused := [name for name in given if name not in applicable(architecture)]:
        raise InputError(f"the {architecture} architecture has no use for {unused[0]}")
    defaults: dict[str, Any] = {}
    if architecture == "linear":
        defaults = {"representation": "tfidf", "vocabulary": 300_000}
        if given.get("representation", "tfidf") != "tfidf":
            raise InputError("the linear architecture takes only the tfidf representation")
    elif architecture == "transformer":
        defaults = {"preparation": "raw", "learning_rate": 3e-5, "dropout": 0.15, "epochs": 2}
    elif given.get("representation") in TFIDF:
        defaults = {"vocabulary": 200}
    settings = Settings(**(defaults | given))
    if settings.vectors and settings.representation not in (*PRETRAINED, "word2vec"):
        kinds = ", ".join((*PRETRAINED, "word2vec"))
        raise InputError(f"with a file of vectors, name its representation: {kinds}")
    return settings
