"""Taking a person, and their characters, out of what other people did."""

import json
import re
from collections.abc import Collection
from dataclasses import replace

from bot.play.reports.lines import Line, Named, Person, Span, Strong, Typed, as_text
from bot.play.reports.report import Report
from bot.storage import events
from bot.storage.events import Event

SOMEONE = "someone"

_WITHDRAWN = "An action with a character who has been erased"


def without_id(text: str, user_id: int) -> str:
    """People type mentions into labels and names."""
    return re.sub(f"<@!?{user_id}>|{user_id}", SOMEONE, text)


class Redaction:
    def __init__(
        self,
        user_id: int,
        keys: Collection[str] = (),
        names: Collection[str] = (),
        staying: Collection[str] = (),
    ) -> None:
        """`keys` and `names` are those of the erased characters, and `staying` the names of the rest."""
        self._user_id, self._keys, self._names = user_id, set(keys), set(names) - set(staying)
        # Longest first, so that erasing Ann leaves Ann Marie alone.
        similar = {name for name in staying if any(erased in name for erased in self._names)}
        either = "|".join(map(re.escape, sorted(self._names | similar, key=len, reverse=True)))
        self._name = re.compile(rf"(?<!\w)(?:{either or '(?!)'})(?!\w)")

    @property
    def stored_names(self) -> list[str]:
        """The erased names, as they are spelt in an event's JSON, with escapes and without."""
        spelt = {json.dumps(name, ensure_ascii=escaped) for name in self._names for escaped in (True, False)}
        return [each[1:-1] for each in spelt]

    def event(self, event: Event) -> Event:
        """The event with its card, subjects and options redacted. Its changes are the caller's to drop."""
        subjects, report = set(event.subjects.split()), Report.from_json(event.report)
        if subjects & self._keys:
            # Any of its numbers may be from that character's sheet.
            report = Report(_WITHDRAWN, private=report.private)
        else:
            lines = (self._line(each) for each in report.lines if not self._is_about_one(each))
            report = replace(report, title=self._line(report.headline), lines=tuple(lines))
            ids = [str(self._user_id), *self._names, *(key.partition(":")[2] for key in self._keys)]
            offers = (each for each in report.offers if not any(id in repr(each) for id in ids))
            report = replace(report, offers=tuple(offers))
        return event._replace(
            subjects=events.subjects(key for key in subjects - self._keys if str(self._user_id) not in key),
            report=report.to_json(),
            asked=event.asked and self._options(event.asked),
        )

    def _options(self, asked: str) -> str:
        options = json.loads(asked)
        return json.dumps({key: self.text(v) if isinstance(v, str) else v for key, v in options.items()})

    def _is_about_one(self, line: Line) -> bool:
        return any(Strong(name) in [*as_text(line.spans)][:1] for name in self._names)

    def _line(self, line: Line) -> Line:
        cover = line.cover and tuple(map(self._span, line.cover))
        return replace(line, spans=tuple(map(self._span, line.spans)), cover=cover)

    def _span(self, span: Span) -> Span:
        match span:
            case str():
                return self.text(span)
            case Named(id, name):
                erased = f"character:{id}" in self._keys
                return SOMEONE if erased else replace(span, name=self.text(name))
            case Strong(text):
                return Strong(self.text(text))
            case Typed(text):
                return Typed(self.text(text))
        return SOMEONE if span == Person(self._user_id) else span

    def text(self, text: str) -> str:
        nameless = self._name.sub(lambda match: SOMEONE if match[0] in self._names else match[0], text)
        return without_id(nameless, self._user_id)
