"""An attack in any game: declared, met by a guard, then rolled or reckoned."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from rules.dice import Die
from rules.errors import RulesError
from rules.sheets.declaration import Defence, Value
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Sheet
from rules.sheets.working import Part, parts, total
from rules.text.spelling import listed, show, signed
from tests.oracles.procedure import HIT, Attack, Guard, Outcome, Weapon
from tests.oracles.throws import Gamble, Throw, Thrown, certain, mean, recipe, too_costly

# Each way of hitting has damage of its own to work out.
_MOST_OUTCOMES = 200


@dataclass(frozen=True)
class Strike:
    """An attack, rolled."""

    outcome: Outcome
    contest: tuple[Thrown, ...]
    damage: int | None = None
    damage_rolls: tuple[Thrown, ...] = ()


@dataclass(frozen=True)
class Outlook:
    """The exact chance of each outcome, best first, and the mean damage or total."""

    chances: Mapping[str, Fraction]
    mean: Fraction | None = None


def default_attacks(ruleset: Ruleset) -> list[Weapon]:
    return [Weapon(attack.label, attack.weapon) for attack in ruleset.declared.attacks.values()]


def complete(ruleset: Ruleset, weapon: Weapon) -> dict[str, Value]:
    """A weapon's fields, with defaults for those that it lacks or that today's rules can't use."""
    return {
        key: weapon.fields[key] if entry.fits(weapon.fields.get(key)) else entry.default
        for key, entry in ruleset.declared.weapon.items()
    }


def declare(
    attacker: Sheet,
    target: Sheet,
    weapon: Weapon,
    *,
    against: str | None = None,
    dice: int = 0,
    bonus: int = 0,
    distance: int = 0,
    attacks_made: int = 0,
    hindrances: tuple[Part, ...] = (),
) -> Attack:
    """`against` is the key of a defence or a reaction; `attacks_made` counts earlier ones in this turn."""
    fields = complete(attacker.ruleset, weapon)
    situation = {f"weapon_{key}": value for key, value in fields.items()}
    situation |= {"distance": distance, "attacks_made": attacks_made}
    attack = Attack(
        attacker.during(situation),
        target.during(situation),
        against,
        hindrances + option("extra dice", dice),
        option("bonus", bonus),
    )
    attacker.ruleset.procedure.vet(attack)
    # A spell without a casting stat, or a formula that fails, is refused before anyone is asked to react.
    for key in attacker.ruleset.procedure.needs:
        if key in attacker.ruleset.declared.combat:
            attack.attacker[key]
    return attack


def option(label: str, amount: int) -> tuple[Part, ...]:
    return (Part(label, amount),) if amount else ()


def guards(attack: Attack) -> list[Guard]:
    """What the target may meet the attack with. More than one is the defender's choice."""
    target, declared = attack.target, attack.target.ruleset.declared
    named = declared.reactions.get(attack.against or "")
    defence = named.answers if named else attack.against or _usual_defence(target)
    legal: dict[str, Defence] = {
        key: rule
        for key, rule in declared.reactions.items()
        if rule.answers == defence and target.holds(rule.when)
    }
    if not legal and defence:
        legal = {defence: declared.defences[defence]}
    if named and attack.against not in legal:
        choices = listed(rule.label for rule in legal.values())
        raise RulesError(f"{named.label} can't be used against this attack. It can be met with {choices}.")
    if not legal:
        raise RulesError("These rules have no defence against this attack. Name one with against.")
    return [
        Guard(key, rule, parts(target, rule.formula))
        for key, rule in legal.items()
        if not named or key == attack.against
    ]


def _usual_defence(target: Sheet) -> str | None:
    defences = target.ruleset.declared.defences
    if (stored := target.situation.get("weapon_against")) in defences:
        return str(stored)
    return next((key for key, rule in defences.items() if target.holds(rule.when)), None)


def best(choices: list[Guard]) -> Guard:
    """The strongest guard that costs the defender nothing; the first of equals."""
    return max(choices, key=lambda guard: (not guard.rule.absorbs, guard.value))


def _contest(attack: Attack, guard: Guard) -> Gamble[Outcome]:
    procedure = attack.attacker.ruleset.procedure
    foregone = procedure.foregone(attack)
    return certain(foregone) if foregone else procedure.contest(attack, guard)


def _damage(attack: Attack, outcome: Outcome) -> Gamble[int] | None:
    return attack.attacker.ruleset.procedure.damage(attack, outcome) if outcome.succeeds else None


def strike(attack: Attack, guard: Guard, die: Die) -> Strike:
    outcome, contest = _contest(attack, guard).play(die)
    damage = _damage(attack, outcome)
    return Strike(outcome, contest, *damage.play(die)) if damage else Strike(outcome, contest)


def outlook(attack: Attack, guard: Guard) -> Outlook:
    weights = _contest(attack, guard).weights()
    if len(weights) > _MOST_OUTCOMES:
        raise too_costly()
    dealt = [
        weight * mean(damage) for outcome, weight in weights.items() if (damage := _damage(attack, outcome))
    ]
    return Outlook(by_label(weights), sum(dealt, Fraction()) / sum(weights.values()))


def summary(sheet: Sheet, weapon: Weapon) -> str:
    """`+6 against Armor, 1d8+6 damage`, or nothing if this character can't attack with the weapon."""
    procedure = sheet.ruleset.procedure
    try:
        attack = declare(sheet, sheet, weapon)
        guard = best(guards(attack))
        throw, damage = _own(procedure.contest(attack, guard))[0], procedure.damage(attack, HIT)
    except RulesError:
        return ""
    defence = sheet.ruleset.declared.defences.get(guard.rule.answers or guard.key)
    # Where everyone rolls the same die, the bonus is all that there is to say.
    pooled = "attack_pool" in procedure.needs
    rolled = _brief(throw) if pooled else signed(total(throw.modifiers))
    aim = f"{rolled} against {defence.label}" if defence else f"{rolled} to hit"
    if damage is None:
        return f"{aim}, no damage"
    dealt = _brief(damage.throws[0], procedure.usual_damage(attack)) if damage.throws else damage.judge()
    return f"{aim}, {dealt} damage"


def working(attack: Attack, guard: Guard) -> list[str]:
    """What the attacker would roll, and why: `2d20kh1 (first die 1 + trained 1) + Strength 3`."""
    return [recipe(throw) for throw in _own(_contest(attack, guard))]


def _own(contest: Gamble[Outcome]) -> list[Throw]:
    return [throw for throw in contest.throws if throw.side == "actor"]


def _brief(throw: Throw, dice: str | None = None) -> str:
    """`1d8+6`, and `7d6` without the face that succeeds, which is the same for all."""
    shift = total(throw.modifiers)
    dice = dice or (throw.notation.partition(">=")[0] if throw.pool else throw.notation.replace(" ", ""))
    return dice + (signed(shift) if shift else "") if dice else show(shift)


def chance_to_hold(attack: Attack, guard: Guard) -> Fraction:
    weights = _contest(attack, guard).weights()
    held = sum(weight for outcome, weight in weights.items() if not outcome.succeeds)
    return Fraction(held, sum(weights.values()))


def by_label(weights: Mapping[Outcome, int]) -> dict[str, Fraction]:
    """The chance of each named outcome, best first."""
    merged: dict[str, int] = defaultdict(int)
    for outcome in sorted(weights, key=lambda outcome: -outcome.degree):
        merged[outcome.label] += weights[outcome]
    ways = sum(merged.values())
    return {label: Fraction(weight, ways) for label, weight in merged.items()}
