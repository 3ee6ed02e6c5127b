"""What an action tells the table. A report holds plain text: only cards know Discord's markup."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from pydantic import TypeAdapter

from bot.play.reports.odds import Reckoning
from rules.dice import Face


@dataclass(frozen=True)
class Strong:
    strong: str


@dataclass(frozen=True)
class Typed:
    """Something to type, such as a command."""

    typed: str


@dataclass(frozen=True)
class Faces:
    faces: tuple[Face, ...]


@dataclass(frozen=True)
class Person:
    person: int


@dataclass(frozen=True)
class Place:
    channel: int


@dataclass(frozen=True)
class Moment:
    timestamp: int


Span: TypeAlias = str | Strong | Typed | Faces | Person | Place | Moment
Tone: TypeAlias = Literal["plain", "good", "bad", "asking"]


@dataclass(frozen=True)
class Line:
    spans: tuple[Span, ...]
    style: Literal["text", "small", "heading"] = "text"
    #: What players read in place of a line that is the GM's alone; empty for nothing at all.
    cover: tuple[Span, ...] | None = None

    def secret(self, *cover: Span, when: bool = True) -> Line:
        return replace(self, cover=cover) if when else self


def line(*spans: Span) -> Line:
    return Line(spans)


def small(*spans: Span) -> Line:
    return Line(spans, "small")


def heading(text: str) -> Line:
    return Line((text,), "heading")


def joined(groups: Iterable[Iterable[Span]], between: str = " · ") -> tuple[Span, ...]:
    return tuple(span for group in groups for span in (between, *group))[1:]


@dataclass(frozen=True)
class Offer:
    """A button, or with `choices` a menu. `bot.interactions.buttons` maps its reference to an action."""

    label: str
    reference: str
    style: Literal["plain", "main", "danger"] = "plain"
    #: Each choice's label and value.
    choices: tuple[tuple[str, str], ...] = ()


def reference(verb: str, *arguments: object) -> str:
    return ":".join(map(str, (verb, *arguments)))


class File(NamedTuple):
    name: str
    data: bytes


class Live(NamedTuple):
    """A message that follows the campaign: a channel's party board, or its fight's tracker."""

    home_id: int
    channel_id: int
    kind: Literal["party", "fight"]
    stat: str = ""


@dataclass(frozen=True)
class Report:
    #: The outcome. Everyone who can see the report reads it, so it holds no secret.
    title: str
    lines: tuple[Line, ...] = ()
    tone: Tone = "plain"
    offers: tuple[Offer, ...] = ()
    private: bool = False

    # The rest serves this reply only, and is not stored.
    #: The reference that gives this report again, for its other pages and the GM's details.
    source: str = ""
    ping: int | None = None
    files: tuple[File, ...] = ()
    chart: Reckoning | None = None
    then: tuple[Report, ...] = ()
    #: Set when the message that shows this report is to be kept up to date.
    live: Live | None = None
    outdates: tuple[Live, ...] = ()

    @property
    def has_secrets(self) -> bool:
        return any(line.cover is not None for line in self.lines)

    def unveiled(self) -> Report:
        """The GM's copy."""
        return replace(self, lines=tuple(Line(line.spans, line.style) for line in self.lines), private=True)

    def veiled(self) -> list[Line]:
        """The lines as anyone may read them."""
        shown = (line if line.cover is None else Line(line.cover, line.style) for line in self.lines)
        return [line for line in shown if line.spans]

    def to_json(self) -> str:
        stored = {"title", "lines", "tone", "offers", "private"}
        return _adapter().dump_json(self, include=stored, exclude_defaults=True).decode()

    @staticmethod
    def from_json(text: str) -> Report:
        return _adapter().validate_json(text)


@cache
def _adapter() -> TypeAdapter[Report]:
    return TypeAdapter(Report)


#: The way out of a question about deleting something.
KEEP = Offer("Keep it", reference("dismiss"))
