"""A review under way: the answers so far, and the comment to ask about next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from comity.examples import Examples
from comity.metrics.curves import Array
from comity.review import sampling
from comity.review.comments import Comments
from comity.review.doubt import Learner
from comity.review.sampling import Draw

_REFIT_EVERY = 20  # Answers.


@dataclass(frozen=True)
class Answer:
    """A drawn comment's target for each label: 1, 0, or NaN if the moderator could not tell."""

    draw: Draw
    targets: tuple[float, ...]


class Review:
    """Asks about one comment at a time. A change counts only once `save` has returned.

    Args:
        scores: The model's probabilities, (comments, labels), with NaN for a label that it lacks.
    """

    def __init__(
        self,
        comments: Comments,
        labels: tuple[str, ...],
        scores: Array,
        *,
        answers: Sequence[Answer] = (),
        save: Callable[[list[Answer]], None] = lambda answers: None,
        seed: int = 0,
    ) -> None:
        self.comments, self.labels, self.scores = comments, labels, scores
        self.answers = list(answers)
        self._save, self._seed = save, seed
        self._learner = Learner(comments.texts, scores)
        self._learned_from: list[Answer] | None = None
        self.current: Draw | None = self._next()
        """The comment to ask about; None when all have been answered."""

    def answer(self, targets: Sequence[float]) -> None:
        """Record the current comment's targets, and go on to the next."""
        assert self.current is not None
        self._keep([*self.answers, Answer(self.current, tuple(targets))])
        self.current = self._next()

    def undo(self) -> None:
        """Take back the last answer, and ask about its comment again."""
        last = self.answers[-1]
        self._keep(self.answers[:-1])
        self.current = last.draw

    def labelled(self) -> tuple[Examples, Array]:
        """Return the answers as rows that are weighted to stand for the input, and their scores."""
        draws = [answer.draw for answer in self.answers]
        numbers = [draw.comment for draw in draws]
        targets = np.array([answer.targets for answer in self.answers], np.float32)
        rows = Examples(
            [self.comments.texts[number] for number in numbers],
            self.labels,
            targets.reshape(-1, len(self.labels)),
            sampling.weights(self.comments.copies, draws).astype(np.float32),
        )
        return rows, self.scores[numbers]

    def _keep(self, answers: list[Answer]) -> None:
        self._save(answers)
        self.answers = answers

    def _next(self) -> Draw | None:
        count = len(self.answers)
        if count == len(self.comments):
            return None
        lessons = self.answers[: count - count % _REFIT_EVERY]
        if lessons != self._learned_from:
            targets = np.full(self.scores.shape, np.nan)
            for answer in lessons:
                targets[answer.draw.comment] = answer.targets
            self._doubt, self._learned_from = self._learner.doubt(targets), lessons
        # A generator a turn makes a restarted review go on as it would have.
        rng = np.random.default_rng([self._seed, count])
        earlier = [answer.draw for answer in self.answers]
        return sampling.draw(self.comments.copies, self._doubt, earlier, rng)
