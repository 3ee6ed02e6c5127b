"""Rolling a test."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import floor
from typing import NamedTuple, TypeAlias

from rules import dice
from rules.dice import Dice, Die, Node, Number, Roll
from rules.dice.pool import TooManyDice
from rules.effort import spend
from rules.resolution import effect_dice, phrases
from rules.resolution.effect_dice import Borne
from rules.resolution.plan import CompiledTest
from rules.resolution.scene import Fact, Fallen, Scene
from rules.resolution.throws import Ready, ready_throws
from rules.sheets.declaration import Outcome
from rules.sheets.formula import as_number
from rules.text.spelling import show

#: Over all the throws of one test.
MOST_DICE = 2_000
#: Steps of work, to throw a die and to show it.
_FOR_EACH_FACE = 25
#: One die's number of sides, and its face.
Draw: TypeAlias = tuple[int, int]


class Tape:
    """Dice that remember how each throw fell, so that a second chance can keep some and reroll the rest."""

    def __init__(self, die: Die, kept: Mapping[str, Sequence[Draw]] | None = None) -> None:
        self._die = die
        self._kept = kept or {}
        self.draws: dict[str, list[Draw]] = {}

    def die_for(self, throw: str) -> Die:
        draws = self.draws[throw] = []
        kept = deque(self._kept.get(throw, ()))

        def die(sides: int) -> int:
            # A face of 0 holds the place of a die that is to be rerolled.
            kept_sides, face = kept.popleft() if kept else (0, 0)
            if kept_sides != sides or not face:
                face = self._die(sides)
            draws.append((sides, face))
            return face

        return die


class Landed(NamedTuple):
    ready: Ready
    #: None for a throw that is only numbers.
    roll: Roll | None


@dataclass(frozen=True)
class Played:
    #: The test's own scene, with its dice as they lie.
    scene: Scene
    throws: tuple[Landed, ...]
    effects: Mapping[Borne, Roll]
    #: The effects that it has used up.
    spent: tuple[Borne, ...]
    #: None when there was nothing to beat.
    key: str | None

    @property
    def plan(self) -> CompiledTest:
        assert self.scene.plan
        return self.scene.plan

    @property
    def outcome(self) -> Outcome | None:
        return None if self.key is None else self.plan.outcomes[self.key]

    @property
    def succeeded(self) -> bool:
        return self.outcome is not None and not self.outcome.fails

    @property
    def has_dice(self) -> bool:
        return bool(self.effects) or any(each.roll for each in self.throws)

    @property
    def label(self) -> str:
        return self.outcome.label if self.outcome else show(self.result)

    @cached_property
    def result(self) -> int:
        return floor(as_number(self.plan.result.run(self.scene)))

    @cached_property
    def after(self) -> Scene:
        """The scene for what follows, which also knows the outcome."""
        times = self.scene.number(self.outcome.times) if self.outcome else 1
        return self.scene.then(outcome_facts(self.plan.outcomes, self.key, times))


def outcome_facts(outcomes: Mapping[str, Outcome], key: str | None, times: int) -> dict[str, Fact]:
    """What the table sees of a result, by the names that formulas use."""
    outcome = outcomes[key] if key else None
    return {each: Fact(each == key) for each in outcomes} | {
        "succeeded": Fact(outcome is not None and not outcome.fails),
        "outcome.critical": Fact(outcome is not None and outcome.critical),
        "times": Fact(times),
    }


def play(scene: Scene, tape: Tape, stage: str = "") -> Played:
    """`stage` keeps apart, on the tape, the throws of tests that follow one another."""
    refuse_if_forbidden(scene)
    working = effect_dice.at_work(scene)
    effects = {
        each: dice.roll(each.modifier.dice, tape.die_for(f"{stage}effect {place}"))
        for place, each in enumerate(working)
        if each.modifier.dice
    }
    scene = effect_dice.as_rolled(scene, {each: roll.total for each, roll in effects.items()})
    scene = scene.between(scene.actor, scene.target)
    throws = tuple(_landed(ready_throws(scene), tape, stage))
    spent = tuple(each for each in working if each.modifier.once)
    return Played(scene, throws, effects, spent, _verdict(scene))


def refuse_if_forbidden(scene: Scene) -> None:
    if scene.plan and (refusal := next(phrases.each_of(scene, scene.plan.rule.refusals), None)):
        raise phrases.as_error(refusal)


def _landed(throws: Iterable[Ready], tape: Tape, stage: str) -> Iterable[Landed]:
    rolled = 0
    for ready in throws:
        spend(_price(ready.dice))
        roll = None if ready.dice == Number(0) else dice.roll(ready.dice, tape.die_for(stage + ready.key))
        faces = roll.faces if roll else ()
        spend(_FOR_EACH_FACE * len(faces))
        if (rolled := rolled + len(faces)) > MOST_DICE:
            raise TooManyDice(f"That is past the limit of {MOST_DICE:,} dice in one test. Roll fewer.")
        kept = tuple(face.value for face in faces if face.mark != "dropped")
        worth = sum(map(ready.score, kept)) if ready.rule.score else roll.total if roll else 0
        every = tuple(face.value for face in faces)
        ready.scene.fallen[ready.key] = Fallen(worth + ready.flat, kept, every, ready.total_tells)
        yield Landed(ready, roll)


@lru_cache(maxsize=256)
def _price(thrown: Node) -> int:
    """Of planning a throw and of its modifiers, which is paid before it is made."""
    price = 500
    for part in dice.walk(thrown):
        price += 150
        if isinstance(part, Dice) and isinstance(part.count, Number):
            price += 5 * int(part.count.value) * len(part.modifiers)
    return price


def is_judged(scene: Scene) -> bool:
    plan = scene.plan
    if plan is None or not plan.outcomes:
        return False
    return not plan.needs_versus or scene.givens.get("versus") is not None


def _verdict(scene: Scene) -> str | None:
    if scene.plan is None or not is_judged(scene):
        return None
    return next(
        key for key, each in scene.plan.outcomes.items() if each.when is None or scene.holds(each.when)
    )
