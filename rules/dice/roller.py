"""Rolling, and the result that explains itself."""

import math
from dataclasses import dataclass
from typing import TypeAlias

from rules.dice.arithmetic import checked
from rules.dice.plan import Plan, Stats, plan
from rules.dice.randomness import Die, fair_die
from rules.dice.tray import Face, Tray
from rules.dice.tree import Node

Span: TypeAlias = str | tuple[Face, ...]

_MARKED = {"plain": "", "counted": "*", "doubled": "**", "cancelled": "x", "dropped": "~", "exploded": "!"}


@dataclass(frozen=True, slots=True)
class Roll:
    total: int
    #: How the text was read, with its repeats and test but not its label. It can be rolled again.
    reading: str
    #: The working: plain text, with each dice term's faces straight after that term.
    spans: tuple[Span, ...]
    #: Whether the total is a count of successes.
    counts: bool = False
    #: Whether the total met the test. Repeated rolls each have their own answer.
    passed: bool | None = None
    test: str | None = None
    label: str | None = None
    notes: tuple[str, ...] = ()
    repeats: tuple["Roll", ...] = ()

    @property
    def faces(self) -> tuple[Face, ...]:
        return tuple(face for span in self.spans if not isinstance(span, str) for face in span)

    def __str__(self) -> str:
        if self.repeats:
            text = "\n".join([self.reading, *map(str, self.repeats), f"Total {self.total}"])
        else:
            text = f"{''.join(map(_plain, self.spans))} = {self.total}"
        if self.counts:
            text += " success" if self.total == 1 else " successes"
        if self.passed is not None:
            text += f" ({self.test}: {'success' if self.passed else 'failure'})"
        if self.label:
            text = f"{self.label}: {text}"
        return "\n".join((text, *self.notes)) if self.notes else text


def roll(
    dice: str | Node, die: Die = fair_die, *, stats: Stats | None = None, versus: int | None = None
) -> Roll:
    """Roll some text, or a tree of dice and arithmetic. `versus` is the same as ending it with `vs N`."""
    planned, tray = plan(dice, stats, versus), Tray(die)
    if planned.repeats == 1:
        return _once(planned, tray, planned.label, planned.notes)
    rolls = tuple(_once(planned, tray, None, ()) for _ in range(planned.repeats))
    return Roll(
        total=int(checked(sum(each.total for each in rolls))),
        reading=planned.whole_reading,
        spans=tuple(span for each in rolls for span in ("; ", *each.spans))[1:],
        counts=planned.counts,
        test=rolls[0].test,
        label=planned.label,
        notes=planned.notes,
        repeats=rolls,
    )


def _once(planned: Plan, tray: Tray, label: str | None, notes: tuple[str, ...]) -> Roll:
    tray.thrown.clear()
    total = math.floor(checked(planned.throw(tray)))
    spans: list[Span] = []
    for pair in zip(planned.texts, tray.thrown, strict=False):
        spans += pair
    if planned.texts[-1]:
        spans.append(planned.texts[-1])
    versus = planned.versus
    passed, test = (versus.met_by(total), str(versus)) if versus else (None, None)
    return Roll(total, planned.reading, tuple(spans), planned.counts, passed, test, label, notes)


def _plain(span: Span) -> str:
    if isinstance(span, str):
        return span
    return f"[{', '.join([f'{value}{_MARKED[mark]}' for value, mark in span])}]"
