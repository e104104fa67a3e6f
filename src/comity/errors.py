"""The errors that a user can mend. Each message names the cause and the next step."""


class ComityError(Exception):
    """The base of every error that Comity raises on purpose."""


class InputError(ComityError, ValueError):
    """A text, file or setting that cannot be used."""


class UnavailableError(InputError):
    """Vectors or an encoder that are neither on this machine nor to be downloaded."""


class InputTypeError(ComityError, TypeError):
    """A value of the wrong type, such as bytes where text is wanted."""


class ModelError(ComityError):
    """A model folder that is missing, damaged or too new."""


class MissingExtraError(ComityError, ImportError):
    """A feature whose optional packages are not installed."""

    def __init__(self, extra: str, missing: str | None = None) -> None:
        super().__init__(
            f"this needs the '{extra}' extra ({missing} is not installed): "
            f'run pip install ".[{extra}]" in a clone of Comity'
        )
