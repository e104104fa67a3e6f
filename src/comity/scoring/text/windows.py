"""Cutting a long text into overlapping windows, so that all of it is read."""

_LONGEST_SENTENCE = 160
_VERY_LONG = 2500


def window_bounds(text: str, size: int) -> list[tuple[int, int]]:
    """Return (start, end) of windows of at most `size` characters, cut at spaces if possible.

    Neighbours share about a sixth of a window, so a short sentence is whole in one of them.
    """
    overlap = size // 6
    bounds, start = [], 0
    while len(text) - start > size:
        end = text.rfind(" ", start + size - overlap, start + size)
        end = start + size if end < 0 else end
        bounds.append((start, end))
        start = text.rfind(" ", end - 2 * overlap, end - overlap) + 1 or end - overlap
    bounds.append((start, len(text)))
    return bounds


def windows(text: str, size: int) -> list[str]:
    """Return the windows of a text; an empty text has none."""
    if len(text) <= size:
        return [text] if text else []
    return [text[start:end] for start, end in window_bounds(text, size)]


def sentences(window: str) -> list[str]:
    """Return a window's different sentences, a long one in stretches; none if it is only one."""
    found = window.replace(". ", ".\n").replace("! ", "!\n").replace("? ", "?\n").split("\n")
    if max(map(len, found)) > _LONGEST_SENTENCE:
        found = [part for sentence in found for part in windows(sentence, _LONGEST_SENTENCE)]
    return list(dict.fromkeys(found)) if len(found) > 1 else []


def padded_sentences(text: str, size: int) -> list[str]:
    """Return the sentences of a text that is very long or repeats itself; of any other, none.

    Models of folder format 1 read these as windows too.
    """
    found = text.replace("! ", "!. ").replace("? ", "?. ").split(". ")
    distinct = dict.fromkeys(found)
    if len(found) < 2 or (len(text) < _VERY_LONG and len(found) - len(distinct) < 2):
        return []
    return [sentence for sentence in distinct if 0 < len(sentence) <= size]
