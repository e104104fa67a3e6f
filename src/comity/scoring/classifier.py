"""The library's front door."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from copy import copy
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from comity.errors import InputError, ModelError
from comity.scoring.arrays import Floats, Mask
from comity.scoring.cpus import available_cpus
from comity.scoring.inputs import batches, checked, checked_language, divided, each_text
from comity.scoring.pipeline import Pipeline
from comity.scoring.policy.actions import ActionTable
from comity.scoring.policy.blame import blamed_spans, starred
from comity.scoring.policy.loading import PolicySource, load_policy
from comity.scoring.policy.rules import Policy, checked_threshold
from comity.scoring.policy.screening import Findings, Screen
from comity.scoring.results import Result, Span, Verdicts
from comity.scoring.storage.folder import BUNDLED, fingerprint, load_pipeline, locate
from comity.scoring.storage.manifest import Manifest

_BATCH = 400_000  # Characters that a thread takes at once.
_LEAST_BATCH = 2_000
_REBUILT = ("_model", "_screen", "_actions")  # What a pickle leaves out.


class Classifier:
    """Scores comments. It is safe to share between threads, to pickle and to use after a fork.

    Args:
        model: "default", "fast", or the path of a model folder.
        thresholds: One threshold for all labels, or some labels' own, in place of the model's.
        policy: What leads to which action: a preset's name, a TOML file, or a dict of its keys.
        language: A tag such as "es", if you know the texts' language; else it is detected.
        threads: How many threads score a batch; by default, as many as the process may use.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "default",
        *,
        thresholds: float | Mapping[str, float] | None = None,
        policy: PolicySource = "default",
        language: str | None = None,
        threads: int | None = None,
    ) -> None:
        self.language = checked_language(language)
        folder = locate(model)
        self._model = load_pipeline(folder)
        self.fingerprint = fingerprint(folder)
        self.name = str(model if model in BUNDLED else folder)
        self.labels: tuple[str, ...] = tuple(self.manifest.labels)
        own = dict(zip(self.labels, self.manifest.thresholds, strict=True))
        self._thresholds = _resolved(thresholds, own)
        self._adopt(load_policy(policy, self.manifest))
        self._set_threads(threads)

    @property
    def manifest(self) -> Manifest:
        """The model's stored settings."""
        return self._model.manifest

    @property
    def thresholds(self) -> dict[str, float]:
        """The score from which each label fires."""
        return dict(zip(self.labels, self._thresholds.tolist(), strict=True))

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages that the model knows; none if it takes every text as supported."""
        return self._model.languages

    @property
    def policy(self) -> Policy:
        """The rules that choose each text's action."""
        return self._policy

    def with_thresholds(self, thresholds: float | Mapping[str, float]) -> Classifier:
        """Return a classifier that shares this one's model, with some thresholds changed."""
        changed = copy(self)
        changed._thresholds = _resolved(thresholds, self.thresholds)
        return changed

    def with_policy(self, policy: PolicySource) -> Classifier:
        """Return a classifier that shares this one's model, with another policy."""
        changed = copy(self)
        changed._adopt(load_policy(policy, self.manifest))
        return changed

    def with_threads(self, threads: int | None) -> Classifier:
        """Return a classifier that shares this one's model, and scores on that many threads."""
        changed = copy(self)
        changed._set_threads(threads)
        return changed

    def classify(self, text: str, language: str | None = None) -> Result:
        """Score one text. A `language`, such as "en", is taken in place of the one detected."""
        return next(iter(self._judge([checked(text)], checked_language(language))))

    def classify_many(self, texts: Iterable[str], language: str | None = None) -> Iterator[Result]:
        """Score any iterable or column of texts lazily, in order."""
        groups = batches(each_text(texts), 4 * _BATCH * self.threads, start=_LEAST_BATCH)
        judge = partial(self.judge, language=checked_language(language))
        return chain.from_iterable(map(judge, groups))

    def judge(self, texts: Iterable[str], language: str | None = None) -> Verdicts:
        """Return all that `classify_many` would, as columns, which is faster."""
        work = partial(self._judge, language=checked_language(language))
        return Verdicts.joined(self._in_threads(work, texts))

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Return probabilities, (len(texts), len(labels))."""
        return np.concatenate(self._in_threads(self._probabilities, texts))

    def assess(self, texts: Iterable[str]) -> tuple[Floats, Mask]:
        """Return `predict_proba(texts)`, and whether each text is supported."""
        verdicts = self.judge(texts)
        return verdicts.scores, verdicts.supported

    def fired(self, scores: Floats) -> Mask:
        """Return which of `predict_proba`'s scores are at or over their threshold."""
        return scores >= self._thresholds

    def explain(self, text: str, language: str | None = None) -> list[Span]:
        """Return the words to blame, in order: some for a flagged text, none for a harmless one."""
        found = self._screen.apply([checked(text)])[1].get(0, Findings())
        thresholds = np.minimum(self._thresholds, self._actions.held_from)
        hint = checked_language(language) or self.language
        return blamed_spans(self._model, thresholds, text, found, hint)

    def mask(self, text: str, language: str | None = None) -> str:
        """Return the text with its blamed and denied words starred out, unless it is allowed."""
        if self.classify(text, language).action == "allow":
            return text
        return starred(text, self.explain(text, language))

    def __repr__(self) -> str:
        return f"Classifier({self.name!r})"

    def __copy__(self) -> Classifier:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _REBUILT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._model = _shared(locate(self.name), self.fingerprint)
        self._adopt(self._policy)
        self._set_threads(self._threads)

    def _set_threads(self, threads: int | None) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise InputError(f"threads must be a whole number from 1, not {threads!r}")
        self._threads, self.threads = threads, threads or available_cpus()

    def _adopt(self, policy: Policy) -> None:
        self._policy, self._screen = policy, Screen(policy)
        self._actions = ActionTable(policy, self.labels)

    def _probabilities(self, texts: list[str]) -> Floats:
        return self._model.probabilities(self._screen.apply(texts)[0], self.language)

    def _judge(self, texts: list[str], language: str | None) -> Verdicts:
        counted, findings = self._screen.apply(texts)
        found = self._model.assess(counted, language or self.language)
        scores, supported = found.scores, found.supported
        decided = self._actions.decide(scores, supported, findings)
        return Verdicts(
            self.labels, scores, self.fired(scores), supported, found.languages, *decided
        )

    def _in_threads[T](self, work: Callable[[list[str]], T], texts: Iterable[str]) -> list[T]:
        least = _LEAST_BATCH if self._model.is_costly else 25 * _LEAST_BATCH
        # Several parts a thread, since a screened model spends far longer on some than on others.
        parts = divided(texts, 4 * self.threads if self.threads > 1 else 1, least, _BATCH)
        if len(parts) == 1 or self.threads == 1:
            return list(map(work, parts))
        # A pool a call leaves no thread behind for a fork to lose.
        with ThreadPoolExecutor(self.threads) as pool:
            # Each part runs in the caller's context, so that cancelling the call reaches it.
            contexts = [copy_context() for _ in parts]
            return list(pool.map(lambda context, part: context.run(work, part), contexts, parts))


@lru_cache(maxsize=4)
def _shared(folder: Path, expected: str) -> Pipeline:
    """Load a model once a process, however often a worker unpickles it."""
    model = load_pipeline(folder)
    if fingerprint(folder) != expected:
        raise ModelError(f"the model at {folder} is not the one that was pickled; load it anew")
    return model


def _resolved(
    given: float | Mapping[str, float] | None, thresholds: dict[str, float]
) -> NDArray[Any]:
    if given is not None:
        changes = given if isinstance(given, Mapping) else dict.fromkeys(thresholds, given)
        for label, value in changes.items():
            if label not in thresholds:
                raise InputError(f"no label {label!r}; the model has {', '.join(thresholds)}")
            thresholds[label] = checked_threshold("a threshold", value)
    return np.array(list(thresholds.values()), np.float64)
