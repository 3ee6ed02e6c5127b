"""Playing all of a game's rolls, attacks and rests on one character, to find what only play would."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple

from rules.dice import Name
from rules.dice.pool import TooManyDice
from rules.errors import OpenError, RulesError
from rules.resolution import chances, checks, combat, harm, phrases, shown
from rules.resolution.playing import Played, Tape, is_judged, play
from rules.resolution.scene import Fact, NothingToBeat, Scene, Side
from rules.sheets.declaration import Consequence, Input, Value
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Lacking, Sheet, Spoiled
from rules.text.faults import Faults
from rules.text.spelling import listed, show

#: What is tried as `versus`, and as an amount of harm.
_MIDDLING = 5
_IN_A_CONSEQUENCE = {
    "last.result": Fact(1),
    "last.succeeded": Fact(True),
    "in_fight": Fact(True),
    "fight.round": Fact(1),
}


class Failure(NamedTuple):
    path: str
    message: str


def try_out(ruleset: Ruleset, faults: Faults) -> None:
    """On a default character, and on one at each end of the inputs' ranges."""
    failed: set[str] = set()
    for who, inputs in _characters(ruleset):
        for path, message in _failures(Sheet(ruleset, inputs), thorough=not inputs):
            if path not in failed:
                failed.add(path)
                faults.add(path, f"This fails for {who}. {message}")


def _characters(ruleset: Ruleset) -> Iterator[tuple[str, dict[str, Value]]]:
    yield "a new character", {}
    for end, place in (("lowest", 0), ("highest", -1)):
        inputs = {key: _range(entry)[place] for key, entry in ruleset.declared.inputs.items()}
        examples = listed((f"{key} {show(value)}" for key, value in inputs.items()), "and", 3)
        yield f"a character with each input at its {end} ({examples}; min and max narrow that)", inputs


def _range(entry: Input) -> Sequence[Value]:
    if isinstance(entry.default, bool):
        return False, True
    return entry.choices or ((entry.min, entry.max) if isinstance(entry.default, int) else (entry.default,))


def failures(sheet: Sheet) -> Iterator[str]:
    """Why each stat, roll, rest or default attack fails for this character."""
    return iter(dict.fromkeys(each.message for each in _failures(sheet, thorough=False)))


def _failures(sheet: Sheet, *, thorough: bool) -> Iterator[Failure]:
    spoiled = list(sheet.spoiled())
    yield from (Failure(f"stats.{key}", message) for key, message in spoiled)
    for path, label, attempt in () if spoiled else _Trial(sheet, thorough).attempts():
        try:
            attempt()
        except (OpenError, Lacking, TooManyDice):
            # The game's own refusal, or a stated limit, is an answer that a player can act on.
            continue
        except RulesError as error:
            cause = error.message
            yield Failure(
                path, cause if isinstance(error, Spoiled) else f"{label} can't be worked out. {cause}"
            )


class _Trial:
    def __init__(self, sheet: Sheet, thorough: bool) -> None:
        """To be `thorough` is to try every fall of the dice, once for each test."""
        self._sheet, self._side, self._declared = sheet, Side(sheet), sheet.ruleset.declared
        self._tape = Tape(partial(Random(0).randint, 1))
        self._thorough = thorough
        self._exhausted: set[object] = set()

    def attempts(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        declared, sheet = self._declared, self._sheet
        for key, roll in declared.rolls.items():
            yield f"rolls.{key}", roll.label, partial(self._roll, key)
        for key, track in declared.tracks.items():
            yield f"tracks.{key}", track.label, partial(self._track, key)
        for key, state in declared.states.items():
            yield f"states.{key}", state.label, partial(sheet.holds, state.when)
        for key, rest in declared.rests.items():
            yield f"rests.{key}", rest.label, partial(self._rest, key)
        for key, attack in declared.attacks.items() if declared.attack else ():
            if sheet.passes(attack.when):
                yield (
                    f"attacks.{key}",
                    attack.label,
                    partial(self._attack, combat.Armament(key, attack.weapon)),
                )
        if soak := harm.soak(self._side, _MIDDLING):
            yield "harm.soak", "Damage", partial(self._play, soak)
        turn = (*declared.turns.start, *declared.turns.end)
        yield "turns", "A turn", partial(self._follow, turn, Scene(self._side))

    def _roll(self, key: str) -> None:
        roll = self._declared.rolls[key]
        if not self._sheet.holds(roll.when):
            return
        self._sheet.compute(roll.ties)
        scene = checks.declare(self._side, key)
        if scene.plan and "versus" in scene.plan.reads and scene.givens["versus"] is None:
            with suppress(NothingToBeat):
                self._play(scene)
            scene = checks.declare(self._side, key, versus=_MIDDLING)
        checks.difficulty(scene)
        self._play(scene)

    def _play(self, scene: Scene) -> None:
        self._read(play(scene, self._tape))
        self._every_fall(scene)

    def _read(self, played: Played) -> None:
        shown.result_of(played)
        if self._thorough:
            shown.throws_of(played)
            shown.notes_of(played)
        self._follow((*(played.outcome.then if played.outcome else ()), *played.plan.rule.then), played.after)

    def _every_fall(self, scene: Scene) -> None:
        plan = scene.plan
        if not self._thorough or plan is None or plan in self._exhausted or not is_judged(scene):
            return
        self._exhausted.add(plan)
        values = [Name(key) for key, value in plan.rule.values.items() if value.shown]
        with suppress(OpenError), chances.allowance() as budget:
            chances.ways(scene, [chances.by_outcome(plan), *values], budget)

    def _attack(self, weapon: combat.Armament) -> None:
        """The character attacks itself, so both sides' formulas are tried."""
        attack = combat.declare(self._side, self._side, weapon)
        combat.vet(attack)
        for guard in combat.guards(attack):
            combat.aim(attack, guard)
            strike = combat.strike(attack, guard, self._tape)
            for played in filter(None, (strike.contest, strike.rolled_damage)):
                self._read(played)
            self._every_fall(guard.scene)
            reward = combat.reward_scene(attack, guard, strike.after)
            phrases.whole(reward, guard.rule.promise)
            self._follow((*guard.rule.then, *guard.rule.absorbed), reward)
            self._follow(attack.rule.then, strike.after.then({"dealt": Fact(_MIDDLING)}))
        self._follow(attack.rule.before, attack.scene)
        for key in filter(attack.attacker.sheet.applies, self._declared.combat):
            attack.attacker.sheet[key]

    def _track(self, key: str) -> None:
        sheet, track = self._sheet, self._declared.tracks[key]
        now, armed = (
            sheet.current(key),
            self._side._replace(sheet=sheet.during(combat.situation_of(sheet.ruleset))),
        )
        moved = harm.movement(now, sheet.bounded(key, now - _MIDDLING), _MIDDLING, 0, sheet.maximum(key))
        to_health = self._declared.harm.then if key == sheet.ruleset.health else ()
        hooks = (
            *to_health,
            *track.on_harm,
            *track.on_heal,
            *track.on_empty,
            *track.on_full,
            *track.on_settle,
        )
        self._follow(hooks, Scene(armed, facts=moved))

    def _rest(self, key: str) -> None:
        rest, scene = self._declared.rests[key], Scene(self._side)
        self._sheet.compute(rest.heals_wounds)
        for formula in set(rest.restores.values()) - {"all"}:
            self._amount(formula, scene)
        self._follow(rest.then, scene)

    def _follow(self, consequences: Sequence[Consequence], scene: Scene) -> None:
        """Work out each one that applies, without carrying it out."""
        scene = scene.then(_IN_A_CONSEQUENCE)
        for each in consequences:
            if scene.holds(each.when) and scene.number(each.times):
                for formula in filter(
                    None, (each.harm, each.heal, each.by, each.to, each.wound, each.amount)
                ):
                    self._amount(formula, scene)
                phrases.fill(scene, each.say or "")
                self._follow(each.then, scene)

    def _amount(self, formula: str, scene: Scene) -> None:
        play(checks.some_dice(scene, formula, ""), self._tape)
