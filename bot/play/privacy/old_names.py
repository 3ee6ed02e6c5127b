"""Characters' names in the events of release 0.1.0, which wrote them as plain text.

An event that concerned a character is found by its id, and blanked. These are the sentences in which that
release named one that the event didn't concern. The same word elsewhere may be a roll, a weapon or a label.
"""

import json
import re
from collections.abc import Collection
from dataclasses import replace

from bot.play.reports.lines import Line, Span, Strong
from bot.play.reports.report import Report

SOMEONE = "someone"

#: Each has a name, or a list of names, as its group.
_SENTENCES = [
    re.compile(pattern)
    for pattern in (
        r" ends on (.+)\.",
        r"Still to defend: (.+)\. /fight show brings the buttons back\.",
        r"With (.+)'s stats\.",
    )
]
_FALLEN = re.compile(r"(.+) had fallen to .+\. Negative .+ resets to 0 .+\.")
_NEW_ORDER = "The order changes"


class OldNames:
    def __init__(self, erased: Collection[str], staying: Collection[str]) -> None:
        self._erased = set(erased) - set(staying)
        # Longest first, so that erasing Ann leaves "Ann, the Bold" alone.
        similar = {name for name in staying if any(each in name for each in self._erased)}
        either = "|".join(map(re.escape, sorted(self._erased | similar, key=len, reverse=True))) or "(?!)"
        self._in_a_list = re.compile(rf"(?:^|(?<=, )|(?<= and )|(?<= → ))(?:{either})(?=$|, | and | → )")
        self._possessive = re.compile(rf"(?:^|(?<=^Undone: “))(?:{either})(?='s )")

    @property
    def as_stored(self) -> list[str]:
        """The erased names, as they are spelt in an event's JSON."""
        return [json.dumps(name, ensure_ascii=False)[1:-1] for name in self._erased]

    def redact(self, report: Report) -> Report:
        is_an_order = report.plain_title == _NEW_ORDER
        lines = (self._line(each, is_an_order) for each in report.lines if not self._gives_numbers(each))
        return replace(report, title=self._title(report.headline), lines=tuple(lines))

    def _gives_numbers(self, line: Line) -> bool:
        match line.spans:
            case (Strong(name), " · ", *_):
                return name in self._erased
            case (str(text),) if fallen := _FALLEN.fullmatch(text):
                return fallen[1] in self._erased
        return False

    def _title(self, title: Line) -> Line:
        """`Mira's Endure ends on Orc`: a hindrance was named for whoever caused it."""
        match title.spans:
            case (str(text),) if " ends on " in text:
                return replace(title, spans=(self._hide(self._possessive, text),))
        return title

    def _line(self, line: Line, is_an_order: bool) -> Line:
        spans: tuple[Span, ...] = line.spans
        match spans:
            case (str(order),) if is_an_order:
                return replace(line, spans=(self._hide(self._in_a_list, order),))
            case (Strong(ended), str(text), *rest) if text.startswith(" ends on "):
                spans = (Strong(self._hide(self._possessive, ended)), text, *rest)
        return replace(line, spans=tuple(map(self._sentence, spans)))

    def _sentence(self, span: Span) -> Span:
        for pattern in _SENTENCES:
            if isinstance(span, str) and (found := pattern.fullmatch(span)):
                return span[: found.start(1)] + self._hide(self._in_a_list, found[1]) + span[found.end(1) :]
        return span

    def _hide(self, names: re.Pattern[str], text: str) -> str:
        return names.sub(lambda name: SOMEONE if name[0] in self._erased else name[0], text)
