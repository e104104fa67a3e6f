"""Telling the line breaks that end a sentence from those that only wrap one."""

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text.batch import Bytes, eight_bytes_at, membership, within

_SHORT_LINE = 12  # Lines this short, one after another, spell something out a word at a time.
_WRAPPED_LINE = 60, 100  # The widths at which mail programs and editors wrap prose.
_UNFINISHED = "a an the to of and or not your my are will that than for with n't".split()  # noqa: SIM905
_ENDINGS = [word if "'" in word else f" {word}" for word in _UNFINISHED]
_ENDING_KEYS = np.array([int.from_bytes(each.encode(), "little") for each in _ENDINGS], np.uint64)
_ENDING_SHIFTS = np.array([8 * (8 - len(each)) for each in _ENDINGS], np.uint64)
_is_stop, _is_pause = membership(".!?"), membership(",;:")


def end_sentences(data: Bytes, boundaries: Indices) -> None:
    """Write a full stop after each line that ends a sentence and lacks one.

    `data` holds texts in their own case, with a byte that is not blank at each of the
    `boundaries` between them. Every line feed has a space after it, to make room.
    """
    blank = data <= ord(" ")
    doubled = np.flatnonzero(blank[1:] & blank[:-1])
    last = np.flatnonzero(doubled[1:] - doubled[:-1] > 1)
    # The runs of blanks, less the margins. Those that hold a line feed lie between two lines.
    starts, ends = doubled[last[:-1] + 1], doubled[last[1:]] + 2
    feeds = np.flatnonzero(data == ord("\n"))
    counts = feeds.searchsorted(ends) - feeds.searchsorted(starts)
    starts, ends, counts = starts[counts > 0], ends[counts > 0], counts[counts > 0]
    text = boundaries.searchsorted(starts)
    before = starts - np.maximum(boundaries[text - 1] + 1, np.concatenate([[0], ends])[:-1])
    after = np.minimum(boundaries[text], np.concatenate([starts, [len(data)]])[1:]) - ends

    final = data[starts - 1]
    pause = _is_pause(final)
    tails = eight_bytes_at(data, starts - 8)[:, None] >> _ENDING_SHIFTS
    unfinished = pause | (tails == _ENDING_KEYS).any(axis=1)
    full = (before >= _WRAPPED_LINE[0]) & (before <= _WRAPPED_LINE[1])
    wrapped = (counts == 1) & within(data[ends], "a", "z") & (unfinished | full)
    spelt_out = (before <= _SHORT_LINE) & (after <= _SHORT_LINE)
    has_words = (before > 1) | within(final, "a", "z") | within(final, "A", "Z")
    ended = has_words & (before > 0) & (after > 0) & ~(wrapped | spelt_out | _is_stop(final))
    data[(starts - pause)[ended]] = ord(".")
