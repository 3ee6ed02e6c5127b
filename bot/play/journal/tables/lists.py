"""Rows that are plain text: typed between commas, or one on each line of a file."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from bot.play.journal.tables import marks, pasted
from bot.play.journal.tables.drafts import LONGEST_ROW, GivenRow, TableDraft
from bot.play.model.pieces import TABLE_ROWS
from rules.errors import RulesError
from rules.text.spelling import quoted, squash

#: A comma or other separator inside these is part of its row.
_ENCLOSED = r'\([^()]*\)|\[[^\[\]]*\]|^ *"[^"]*"|(?<=[,;|]) *"[^"]*"|(?<=\d),(?=\d{3}\b)'
_NUMBERED = re.compile(
    rf"(?P<mark>\d{{1,3}}(?:[.,]\d+)? ?%|{marks.ROLLS})"
    r"(?:(?P<stop>[.,)]\s| ?:(?!\d)|\)| [-–—=] )|\s)\s*(?P<text>.+)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'^"([^"]*)"$')
_BULLET = re.compile(r"^[-*•]\s+")
#: Dice as a heading names them: `d20`, `Roll 2d6`, `Result (d%)`.
DICE_HEADING = re.compile(r"(?<!\w)\d{0,2}d(?:\d{1,6}|%)(?: ?\+ ?\d{0,2}d\d{1,6})*(?!\w)", re.IGNORECASE)
_DICE_FIRST = re.compile(rf"(?P<dice>{DICE_HEADING.pattern}):? +(?:results? +)?", re.IGNORECASE)
_MARKED_LAST = re.compile(
    rf"(?P<text>.*?[^\s:])[ :]+(?:\(?(?P<share>\d{{1,3}}(?:\.\d+)?) ?%\)?|\((?P<rolls>{marks.ROLLS})\))"
)
_HEADINGS = frozenset(
    {"result", "results", "text", "entry", "name", "item", "description", "outcome", "roll"}
)
#: Fewer rows that count up from a bare 1 may well be amounts: `1 ogre, 2 wolves`.
_FEWEST_COUNTED = 4


def typed(text: str) -> TableDraft:
    text = text.strip()
    if heading := _DICE_FIRST.match(text):
        rest = _entries(text[heading.end() :])
        if _is_numbered(rest):
            return _draft(rest)._replace(dice=heading["dice"])
    return _draft(_entries(text))


def _entries(text: str) -> list[GivenRow]:
    separated = _as_rows(_separated(text))
    if _is_numbered(separated):
        return separated
    # Two marks alone may be amounts, as in `1-2 goblins and 3 wolves, a bear`.
    fewest = 2 if len(separated) == 1 else 3
    if len(bulleted := _as_rows(pasted.at_bullets(text))) >= 2:
        return bulleted
    numbered = _as_rows(pasted.at_marks(text))
    return numbered if len(numbered) >= fewest and _is_numbered(numbered) else separated


def _separated(text: str) -> list[str]:
    """A list that has semicolons or bars keeps its commas."""
    for separator in ("\n", "[;；]", r"\|", "[,，、]"):
        # One past the limit is enough to refuse.
        parts = list(islice(filter(None, map(str.strip, _split(text, separator))), TABLE_ROWS.most + 1))
        if len(parts) > 1:
            return parts
    return [each.strip() for part in parts for each in _split(part, " / ")]


def _as_rows(parts: list[str]) -> list[GivenRow]:
    return [GivenRow(place, _QUOTED.sub(r"\1", part)) for place, part in enumerate(parts, 1)]


def _split(text: str, separator: str) -> Iterator[str]:
    start = 0
    for found in re.finditer(f"{_ENCLOSED}|(?P<separator>{separator})", text):
        if found["separator"]:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]


def of_lines(lines: list[GivenRow], name: str) -> TableDraft:
    """`name` is the table's, which a file may have as its title."""
    lines = [each._replace(text=_BULLET.sub("", each.text)) for each in lines]
    numbered = [place for place, each in enumerate(lines) if _NUMBERED.fullmatch(each.text)]
    start = numbered[0] if numbered else 0
    if not _is_numbered(lines[start:]) or start > len(numbered):
        start = next(
            (place for place, each in enumerate(lines) if not is_heading(each.text, name)), len(lines)
        )
    titles = [each.text for each in lines[:start]]
    named = [found[0] for title in titles if (found := DICE_HEADING.search(title))]
    return _draft(lines[start:])._replace(dice=named[-1] if named else "", left_out=titles)


def is_heading(text: str, name: str) -> bool:
    if text.startswith("#") or text.endswith(":"):
        return True
    words = squash(DICE_HEADING.sub("", text[:200]))
    return words in _HEADINGS or words == squash(name) or not words


def _is_numbered(entries: list[GivenRow]) -> bool:
    """Whether the numbers that rows start with are theirs, and not amounts, as in `3 goblins`."""
    found = [each for entry in entries if (each := _NUMBERED.fullmatch(entry.text))]
    if len(found) < 2 or 2 * len(found) <= len(entries):
        return False
    if any(not each["mark"].isdecimal() for each in found) or all(each["stop"] for each in found):
        return True
    return len(found) >= _FEWEST_COUNTED and marks.are_consecutive([each["mark"] for each in found])


def _marked_last(entries: list[GivenRow]) -> TableDraft | None:
    """`Sun 70%, Rain 30%` or `Sun (1-4), Rain (5-6)`, where the numbers fit too well to be amounts."""
    found = [each for entry in entries if (each := _MARKED_LAST.fullmatch(entry.text[: 2 * LONGEST_ROW]))]
    if len(found) < max(2, len(entries)):
        return None
    marked = [
        GivenRow(entry.place, each["text"], each["share"] or each["rolls"])
        for entry, each in zip(entries, found, strict=True)
    ]
    if all(each["share"] for each in found):
        return TableDraft(marked, "weights") if marks.make_a_whole(each.mark for each in marked) else None
    rolls = [read for each in found if each["rolls"] and (read := marks.rolls(each["rolls"]))]
    follow_on = all(after.low == before.high + 1 for before, after in pairwise(rolls))
    if len(rolls) == len(found) and follow_on and not all(each.is_one_number for each in rolls):
        return TableDraft(marked, "rolls")
    return None


def _draft(entries: list[GivenRow]) -> TableDraft:
    if not _is_numbered(entries):
        return _marked_last(entries) or TableDraft(entries)
    marked = []
    for entry in entries:
        if not (found := _NUMBERED.fullmatch(entry.text)):
            raise RulesError(
                f"Row {entry.place}, {quoted(entry.text)}, has no number, and the others have. Give it one. "
                "If it belongs to the row before, join the two, and put semicolons between typed rows."
            )
        marked.append(GivenRow(entry.place, found["text"], found["mark"]))
    return TableDraft(marked, "rolls" if marks.are_consecutive([each.mark for each in marked]) else "weights")
