"""A list that was pasted into a command's option, where its line breaks become spaces."""

import re
from itertools import pairwise

from bot.play.journal.tables import marks
from rules.errors import RulesError
from rules.text.spelling import quoted

_BULLET = re.compile(r"[-*•](?= )")
_MARK = re.compile(rf"(?<!\S)(?P<mark>{marks.ROLLS})(?P<stop>[.):]?)(?= )", re.IGNORECASE)
#: A sign that the rows were kept apart by hand, so that a bare number inside one is an amount.
_TYPED = re.compile(r"[;|\n]|, \d+ ")
_SHARE = re.compile(r"(?<!\S)(\d{1,3}(?:\.\d+)?) ?%(?=:? )")


def at_bullets(text: str) -> list[str]:
    """`• Sun • Rain`, or nothing."""
    if not (bullet := _BULLET.match(text)):
        return []
    parts = re.split(rf"\s{re.escape(bullet[0])} ", text[bullet.end() :])
    return [each for part in parts if (each := part.strip(" ,;"))]


def at_marks(text: str) -> list[str]:
    """`1-3 Sun 4-5 Rain 6 Fog` or `70% Sun 30% Rain`, cut before each row's mark, or nothing."""
    starts = _shares(text) or _rolls(text)
    return [text[start:end].strip(" ,;") for start, end in pairwise([*starts, len(text)])]


def _shares(text: str) -> list[int]:
    found = list(_SHARE.finditer(text))
    is_whole = found and not found[0].start() and marks.make_a_whole(each[1] for each in found)
    return [each.start() for each in found] if is_whole else []


def _rolls(text: str) -> list[int]:
    """Each mark follows on from the last, and is written as the first is. Other numbers are amounts."""
    first = _MARK.match(text)
    if first is None or (last := marks.rolls(first["mark"])) is None:
        return []
    if not first["stop"] and _TYPED.search(text):
        return []
    starts, end, doubtful = [0], first.end(), ""
    for found in _MARK.finditer(text, end):
        rolls = marks.rolls(found["mark"])
        if rolls is None or found["stop"] != first["stop"] or not text[end : found.start()].strip():
            continue
        if rolls.low == last.high + 1:
            starts.append(found.start())
            last, end = rolls, found.end()
        elif rolls.low == last.low and len(starts) > 1:
            doubtful = found["mark"]
    if doubtful and len(starts) > 2:
        raise RulesError(
            f"A row could start at more than one {quoted(doubtful)}. Put semicolons between the rows."
        )
    return starts
