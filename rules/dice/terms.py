"""Reading one dice term: other tools' spellings are accepted, unless the tools disagree about them."""

from dataclasses import dataclass, replace
from typing import NoReturn

from rules.dice.arithmetic import constant
from rules.dice.limits import MAX_MODIFIERS
from rules.dice.pool import BEYOND, Clamp, Explode, Keep, Pool, Reroll, Score, overlap
from rules.dice.source import Source
from rules.dice.tree import COUNTING, EXPLODING, Dice, Kind, Modifier, Node, Number
from rules.errors import RulesError

ONE = Number(1)

_KINDS: dict[str, Kind] = {
    "kh": "kh", "k": "kh", "kl": "kl", "dh": "dh", "ph": "dh", "dl": "dl", "pl": "dl", "d": "dl",
    "!": "!", "x": "!", "!!": "!!", "!o": "!o", "xo": "!o", "ro": "ro", "rr": "rr",
    "mi": "mi", "ma": "ma", "": "cs", "cs": "cs", "t": "cs", "f": "f", "ds": "ds",
}  # fmt: skip
#: The comparison that a bare number stands for.
_IMPLIED = {"t": ">=", "ds": ">=", "cs": "==", "f": "==", "ro": "==", "rr": "=="}


@dataclass(frozen=True, slots=True)
class Written:
    """A modifier as it was typed: a word, a comparison and a number, any of which may be missing."""

    word: str
    op: str
    value: Node | None
    #: The text of `value`.
    number: str
    place: int


class Term:
    """Reads the modifiers of the term that begins at `start`."""

    def __init__(self, source: Source, start: int, written: list[Written]) -> None:
        self._source = source
        self._start = start
        self._written = written

    def read(self, bare: Dice) -> Dice:
        if len(self._written) > MAX_MODIFIERS:
            self._refuse(self._written[-1], f"Dice take at most {MAX_MODIFIERS} modifiers. Use fewer.")
        read: list[tuple[Modifier, Written]] = []
        for written in self._written:
            self._refuse_ambiguity(written)
            modifier = _modifier(written)
            self._refuse_clash(written, modifier.kind, [earlier.kind for earlier, _ in read])
            read.append((modifier, written))
        read.sort(key=lambda pair: COUNTING.index(pair[0].kind) if pair[0].kind in COUNTING else -1)
        dice = Dice(bare.count, bare.sides, tuple(modifier for modifier, _ in read), bare.fate)
        for modifier, written in read:
            if modifier.kind in COUNTING and not dice.counts:
                self._refuse(written, "Say what a success is first, as in 4d6>=5f1 or 4d6>=5ds6.")
        self._refuse_futility(dice, [written for _, written in read])
        return dice

    def _refuse(self, written: Written, message: str) -> NoReturn:
        raise self._source.fault(message, written.place)

    def _before(self, written: Written, start: int | None = None) -> str:
        return self._source.typed[self._start if start is None else start : written.place].strip()

    def _refuse_ambiguity(self, written: Written) -> None:
        dice, whole, n = self._before(written), self._before(written, 0), written.number
        match written.word, written.op:
            case "", ">":
                readings = [
                    f"{dice}>={n} to count dice of {n} and up",
                    f"{dice}cs>{n} to count dice above {n}"
                    if not n.isdecimal()
                    else f"{dice}>={int(n) + 1} to count dice of {int(n) + 1} and up",
                    f"({whole})>{n} to test the total"
                    if not n.isdecimal()
                    else f"{whole} vs {int(n) + 1} to test whether the total beats {n}",
                ]
            case "", "<":
                readings = [
                    f"{dice}<={n} to count dice of {n} and under",
                    f"{dice}cs<{n} to count dice below {n}",
                    f"({whole})<{n} to test the total",
                ]
            case "x", "" if n:
                readings = [f"{dice}*{n} to multiply", f"{dice}!={n} to explode on {n}"]
            case "!" | "!!" | "!o" | "xo" as word, "" if n:
                readings = [
                    f"{dice}{word}={n} to explode on {n} only",
                    f"{dice}{word}>={n} to explode on {n} and up",
                ]
            case "e", op:
                on = op.replace("==", "=") + n if op else f">={n}"
                readings = [f"{dice}!{on} to explode again and again", f"{dice}!o{on} to explode once"]
                readings += [] if op else [f"{dice}!={n} to explode on {n} only"]
            case "r", op:
                on = op.replace("==", "") + n
                readings = [f"{dice}ro{on} to reroll once", f"{dice}rr{on} to reroll until it isn't"]
            case "f", "" if written.value != ONE:
                readings = [f"{dice}f={n} if only {n} cancels", f"{dice}f<={n} if {n} and under cancel"]
            case _:
                return
        self._refuse(written, ambiguity(readings))

    def _refuse_clash(self, written: Written, kind: Kind, earlier: list[Kind]) -> None:
        if kind in EXPLODING and any(other in EXPLODING for other in earlier):
            self._refuse(written, "These dice already explode. Say it once, as in 3d6!>=5.")
        if kind in COUNTING and kind in earlier:
            self._refuse(written, "These dice are already counted. To test the count, write 4d6>=5 vs 2.")
        if kind in ("mi", "ma") and kind in earlier:
            self._refuse(written, f"These dice already have a {kind}. Give only one.")
        if written.word == "d" and earlier[-1:] == ["cs"]:
            self._refuse(written, "Dice can't be compared with other dice. Subtract them: 3d6 - 2d6 vs 0.")

    def _refuse_futility(self, dice: Dice, written: list[Written]) -> None:
        """Refuse what plainly can't work. A term that depends on stats is judged when it is rolled."""
        count, sides = constant(dice.count), constant(dice.sides)
        if sides is None or any(m.value and constant(m.value) is None for m in dice.modifiers):
            return
        try:
            pool = Pool.of(dice, count or 0, sides)
        except RulesError as error:
            raise self._source.fault(error.message, self._start) from None
        values, size = pool.faces, pool.count
        for step, typed in zip(pool.steps, written, strict=False):
            match step:
                case Keep() if size:
                    size = len(range(size)[step.among(size)])
                    if not size:
                        self._refuse(typed, "That leaves no dice. Keep some, or put + between two rolls.")
                case Clamp():
                    values = range(step(values[0]), step(values[-1]) + 1)
                case Reroll(on) if not overlap(on, values):
                    self._refuse(typed, "No face of these dice would be rerolled. Check the number.")
                case Explode(on) | Score(on) if not overlap(on, values):
                    self._refuse(typed, self._unmet(typed))
                case Reroll() | Explode():
                    top = BEYOND if isinstance(step, Explode) and step.compounds else pool.faces.stop
                    values = range(min(values.start, pool.faces.start), max(values.stop, top))
                    size = 0 if isinstance(step, Explode) else size

    def _unmet(self, written: Written) -> str:
        whole, op = self._before(written, 0), _modifier(written).op
        whole += written.word if _KINDS[written.word] in EXPLODING else ""
        test = f"{whole} vs {written.number}" if op == ">=" else f"({whole}){op}{written.number}"
        return f"That looks at each die, and no face can meet it. To test the total, write {test}."


def ambiguity(readings: list[str]) -> str:
    return "Dice bots read that in different ways. Write one of these:\n" + "\n".join(
        f"• {reading}" for reading in readings
    )


def with_edge(dice: Dice, word: str) -> Dice:
    """One die with `adv` or `dis`: two of it, keeping the better or the worse."""
    # Each of the two is judged with its explosions, so those must stay on the die that made them.
    changes = [
        replace(m, kind="!!") if m.kind == "!" else m for m in dice.modifiers if m.kind not in COUNTING
    ]
    counting = [m for m in dice.modifiers if m.kind in COUNTING]
    keep = Modifier("kh" if word == "adv" else "kl", "", ONE)
    return replace(dice, count=Number(2), modifiers=(*changes, keep, *counting))


def _modifier(written: Written) -> Modifier:
    kind = _KINDS[written.word]
    value = ONE if written.value is None and kind not in EXPLODING else written.value
    return Modifier(kind, written.op or _IMPLIED.get(written.word, ""), value)
