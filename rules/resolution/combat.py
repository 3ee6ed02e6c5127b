"""An attack in any game: declared, met by a guard, and rolled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from rules.dice import Name, Number, has_dice, walk
from rules.errors import OpenError, RulesError
from rules.resolution import harm, phrases
from rules.resolution.checks import PLAIN, Options, refuse_unread, typed_dice, withs
from rules.resolution.phrases import Phrase
from rules.resolution.plan import CompiledTest, plan_for_dice, plan_of
from rules.resolution.playing import Played, Tape, outcome_facts, play
from rules.resolution.scene import Fact, Given, Scene, Side
from rules.resolution.shown import DEFENCE_NAME, ROLL_NAME, WEAPON_NAME
from rules.resolution.throws import ready_throws
from rules.sheets.declaration import AttackRule, Defence, Fragment, Input, Outcome, Stat, Value
from rules.sheets.declaration.numbers import ONE_DIE
from rules.sheets.formula import addends
from rules.sheets.modifiers import ATTACKED, ATTACKS, Affinity
from rules.sheets.ruleset import CIRCUMSTANCES, GIVEN, Ruleset
from rules.sheets.sheet import Sheet
from rules.sheets.working import Part
from rules.shorthand.abilities import AbilityTerms
from rules.text.spelling import listed

#: The outcome of an attack that has no test.
SURE_HIT = {"hit": Outcome(label="Hit")}
#: The weapon field that holds a type of damage, in a game whose own rules read one.
TYPE_FIELD = "damage_type"
DAMAGE_FIELD = "damage"
#: The weapon field that names a second defence, of which the higher counts.
_ALSO_AGAINST = "weapon_also_against"
_NO_DEFENCE = Defence(label="No defence", formula="0")
_AN_ATTACK = Fact("Attack")
_USUAL_AIM = (Fragment(text=f"{{{DEFENCE_NAME}}} {{versus}}"),)


class Armament(NamedTuple):
    """What an attack is made with: a weapon, or an ability."""

    name: str
    fields: Mapping[str, Value]
    #: Its types of damage, such as fire.
    types: tuple[str, ...] = ()
    is_ability: bool = False
    is_area: bool = False
    half_on_miss: bool = False
    #: Typed dice in place of the game's own damage, where its weapons have no field to hold them.
    own_damage: str | None = None
    #: The conditions that it would bring, which a target may resist as it does a type of damage.
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attack:
    """An attack, declared. Both sheets see the weapon's fields, the distance and each other."""

    attacker: Side
    target: Side
    weapon: Armament
    against: str | None = None
    options: Options = field(default_factory=Options)
    #: What the attacker has dealt this target already this turn, before any reduction.
    earlier_damage: int = 0

    @property
    def ruleset(self) -> Ruleset:
        return self.attacker.sheet.ruleset

    @property
    def rule(self) -> AttackRule:
        return rule_of(self.ruleset)

    @property
    def situation(self) -> Mapping[str, Value]:
        return self.attacker.sheet.situation

    @cached_property
    def scene(self) -> Scene:
        """Before any defence is chosen."""
        return Scene(self.attacker, self.target, facts={WEAPON_NAME: Fact(self.weapon.name)})

    @cached_property
    def affinities(self) -> list[Affinity]:
        return harm.affinities(self.target.sheet, self.weapon.types)


@dataclass(frozen=True)
class Guard:
    """A defence or a reaction, with the attack's test as it would be against that."""

    key: str
    rule: Defence
    scene: Scene

    @property
    def value(self) -> int:
        return self.scene.number("versus")


@dataclass(frozen=True)
class Strike:
    """An attack, rolled."""

    outcome: Outcome
    #: The scene for what follows, which knows the test's values and its outcome.
    after: Scene
    contest: Played | None = None
    rolled_damage: Played | None = None
    #: Before the target's immunities and the like. None if the attack deals none.
    damage: int | None = None
    is_halved: bool = False


def rule_of(ruleset: Ruleset) -> AttackRule:
    if ruleset.declared.attack is None:
        raise OpenError(f"{ruleset.name} has no attacks. Roll with /check, and use /damage for harm.")
    return ruleset.declared.attack


def default_attacks(ruleset: Ruleset, sheet: Sheet | None = None) -> list[Armament]:
    """Those of the game, or those that one character has."""
    attacks = [each for each in ruleset.declared.attacks.values() if sheet is None or sheet.passes(each.when)]
    return [Armament(each.label, each.weapon) for each in attacks]


def armament_of(ruleset: Ruleset, name: str, ability: AbilityTerms) -> Armament:
    """An ability's damage goes in the game's own field where that can hold it, so that criticals apply."""
    fields, own_damage = dict(ability.fields), None
    entry = ruleset.declared.weapon.get(DAMAGE_FIELD)
    damage = ability.damage if ability.deals_damage else "none"
    is_held = bool(damage and entry and _can_hold(entry, damage))
    if entry and is_held:
        fields[DAMAGE_FIELD] = damage if entry.dice else int(damage)
    if damage == "none" or (damage and not is_held):
        own_damage = damage
    conditions = tuple(terms.condition for terms in ability.inflicts if terms.condition)
    types = tuple(ability.types)
    return Armament(name, fields, types, True, ability.area, ability.half, own_damage, conditions)


def _can_hold(entry: Input, damage: str) -> bool:
    if entry.dice:
        return entry.dice == "any" or damage == "none" or bool(ONE_DIE.fullmatch(damage))
    return damage.isdecimal() and entry.fits(int(damage)) and int(damage) <= entry.max


def complete(ruleset: Ruleset, fields: Mapping[str, Value]) -> dict[str, Value]:
    """A weapon's fields, with defaults for those that it lacks or that today's rules can't use."""
    return {
        key: fields[key] if entry.fits(fields.get(key)) else entry.default
        for key, entry in ruleset.declared.weapon.items()
    }


def situation_of(ruleset: Ruleset, weapon: Armament | None = None) -> dict[str, Value]:
    """What formulas know of a weapon. With none, each name has its default."""
    known = ruleset.remember(
        _situation, lambda: lru_cache(maxsize=256, typed=True)(partial(_situation, ruleset))
    )
    weapon = weapon or Armament("", {})
    return dict(known(weapon.is_ability, weapon.is_area, **weapon.fields))


def _situation(ruleset: Ruleset, is_ability: bool, is_area: bool, /, **given: Value) -> dict[str, Value]:
    weapon = Armament("", given, is_ability=is_ability, is_area=is_area)
    fields = {f"weapon_{key}": value for key, value in complete(ruleset, weapon.fields).items()}
    fields |= {GIVEN + key: key in weapon.fields for key in ruleset.declared.weapon}
    dice = [ruleset.typed_dice(str(value)) for key, value in fields.items() if key in ruleset.dice_names]
    names_stat = any(isinstance(part, Name) for tree in dice for part in walk(tree))
    terms = (term for tree in filter(has_dice, dice) for _, term in addends(tree))
    return (
        CIRCUMSTANCES
        | fields
        | {
            "attack.is_ability": weapon.is_ability,
            "attack.is_area": weapon.is_area,
            "attack.names_stat": names_stat,
            "attack.adds_number": any(isinstance(term, Number) for term in terms),
        }
    )


def facing(attacker: Side, target: Side, situation: Mapping[str, Value]) -> tuple[Side, Side]:
    own, other = attacker.sheet, target.sheet
    return (
        attacker._replace(sheet=own.during(situation, other)),
        target._replace(sheet=other.during(situation, own), wields=False),
    )


def declare(
    attacker: Side,
    target: Side,
    weapon: Armament,
    *,
    against: str | None = None,
    options: Options | None = None,
    distance: int = 0,
    attacks_made: int = 0,
    earlier_damage: int = 0,
) -> Attack:
    """`against` is the key of a defence or a reaction; `attacks_made` counts earlier ones in this turn."""
    ruleset, options = attacker.sheet.ruleset, options or Options()
    refuse_unread(reads_of(ruleset), dice=bool(options.dice), bonus=bool(options.bonus))
    situation = situation_of(ruleset, weapon)
    if (own_type := situation.get(f"weapon_{TYPE_FIELD}", "none")) != "none":
        weapon = weapon._replace(types=(str(own_type), *weapon.types))
    found = harm.affinities(target.sheet, weapon.types)
    found += harm.affinities_to_conditions(target.sheet, weapon.conditions)
    situation |= {"attack.is_resisted": "resistant" in found, "attack.finds_weakness": "weak" in found}
    situation |= {"distance": distance, "attacks_made": attacks_made}
    attack = Attack(*facing(attacker, target, situation), weapon, against, options, earlier_damage)
    if refusal := next(phrases.each_of(attack.scene, attack.rule.refusals), None):
        raise phrases.as_error(refusal)
    return attack


def contest_plan(ruleset: Ruleset) -> CompiledTest | None:
    test = rule_of(ruleset).test
    return plan_of(ruleset, test) if test else None


def damage_plan(ruleset: Ruleset) -> CompiledTest | None:
    rule = rule_of(ruleset)
    if rule.damage_test:
        return plan_of(ruleset, rule.damage_test)
    return plan_for_dice(ruleset, rule.damage) if rule.damage else None


def reads_of(ruleset: Ruleset) -> set[str]:
    """The names that an attack's tests read."""

    def reads() -> set[str]:
        return {name for plan in (contest_plan(ruleset), damage_plan(ruleset)) if plan for name in plan.reads}

    return ruleset.remember(reads_of, reads)


def minds_distance(ruleset: Ruleset) -> bool:
    """Whether `distance` can change an attack."""

    def reads_it() -> bool:
        declared = ruleset.declared
        rules: list[Stat | Defence] = [
            *declared.combat.values(),
            *declared.defences.values(),
            *declared.reactions.values(),
        ]
        formulas = [text for rule in rules for text in (rule.formula, rule.when)]
        formulas += (each.when or "0" for each in rule_of(ruleset).foregone.values())
        formulas += (rule_of(ruleset).dice, rule_of(ruleset).bonus)
        in_formulas = any("distance" in ruleset.names_in(ruleset.tree(text)) for text in formulas)
        return in_formulas or "distance" in reads_of(ruleset)

    return ruleset.remember(minds_distance, reads_it)


def guards(attack: Attack) -> list[Guard]:
    """What the target may meet the attack with. More than one is the defender's choice."""
    target, declared = attack.target.sheet, attack.ruleset.declared
    if not (declared.defences or declared.reactions):
        return [_guard(attack, "", _NO_DEFENCE)]
    named = declared.reactions.get(attack.against or "")
    defence = named.answers if named else attack.against or _usual_defence(target)
    legal = {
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
    found = [_guard(attack, key, rule) for key, rule in legal.items() if not named or key == attack.against]
    return found if named else _or_second_defence(attack, found)


def _or_second_defence(attack: Attack, choices: list[Guard]) -> list[Guard]:
    key = str(attack.situation.get(_ALSO_AGAINST))
    if key not in attack.ruleset.declared.defences:
        return choices
    second = _guard(attack, key, attack.ruleset.declared.defences[key])
    return [second] if second.value > best(choices).value else choices


def _usual_defence(target: Sheet) -> str | None:
    defences = target.ruleset.declared.defences
    if (stored := target.situation.get("weapon_against")) in defences:
        return str(stored)
    return next((key for key, rule in defences.items() if target.holds(rule.when)), None)


def _guard(attack: Attack, key: str, defence: Defence) -> Guard:
    ruleset, plan = attack.ruleset, contest_plan(attack.ruleset)
    if attack.options is PLAIN:
        givens = ruleset.remember((_givens, key, defence.formula), lambda: _givens(ruleset, defence, PLAIN))
    else:
        givens = _givens(ruleset, defence, attack.options)
    if defence is _NO_DEFENCE and plan and plan.rule.versus:
        givens = givens | {"versus": _usual_versus(attack, plan.rule.versus)}
    facts = {ROLL_NAME: _AN_ATTACK, DEFENCE_NAME: Fact(defence.label)}
    scene = Scene(attack.attacker, attack.target, plan=plan, givens=givens, facts=facts, earlier=attack.scene)
    return Guard(key, defence, scene)


def _givens(ruleset: Ruleset, defence: Defence, options: Options) -> dict[str, Given | None]:
    rule, plan, kinds = rule_of(ruleset), contest_plan(ruleset), (ATTACKS, ATTACKED)
    return withs((plan.rule.with_ if plan else {}) | rule.with_, options) | {
        "dice": Given((rule.dice,), options.dice, option="dice", kinds=kinds),
        "bonus": Given((rule.bonus,), options.bonus, option="bonus", kinds=kinds),
        "versus": Given((defence.formula, rule.versus), options.harder, of_target=True),
    }


def _usual_versus(attack: Attack, formula: str) -> Given:
    """In a game with no defences, an attack must meet what any roll of its test must."""
    harder = attack.target.sheet.compute(attack.rule.versus)
    options = (Part("target", harder), *attack.options.harder)
    is_secret = attack.scene.outside(of_target=True).tells(attack.rule.versus)
    return Given((formula,), options, secret=is_secret)


def best(choices: list[Guard]) -> Guard:
    """The strongest guard that costs the defender nothing; the first of equals."""
    free = [guard for guard in choices if not guard.rule.absorbs] or choices
    return free[0] if len(free) == 1 else max(free, key=lambda guard: guard.value)


def aim(attack: Attack, guard: Guard) -> Phrase:
    """What the attack must meet, for the card."""
    usual = _USUAL_AIM if meets_defence(attack) else ()
    return phrases.whole(guard.scene, attack.rule.aim or usual) if guard.key else ()


def meets_defence(attack: Attack) -> bool:
    """False where a defence only says which track the damage goes to."""
    return "versus" in reads_of(attack.ruleset)


def foregone(attack: Attack) -> str | None:
    """The outcome, where it is settled before anyone reacts or rolls."""
    settled = (key for key, each in attack.rule.foregone.items() if attack.scene.holds(each.when or "true"))
    return next(settled, None)


def outcomes_of(attack: Attack) -> dict[str, Outcome]:
    plan = contest_plan(attack.ruleset)
    return (plan.outcomes if plan and plan.outcomes else SURE_HIT) | attack.rule.foregone


def imagined(attack: Attack, scene: Scene, key: str, facts: Mapping[str, Fact] | None = None) -> Scene:
    """The scene after an outcome that no dice decided."""
    return scene.then(outcome_facts(outcomes_of(attack), key, 1) | dict(facts or {}))


def plain_hit(attack: Attack, scene: Scene) -> Scene:
    """The scene after an ordinary hit: the outcome called hit, or else the least that succeeds."""
    outcomes = outcomes_of(attack)
    successes = [key for key, each in outcomes.items() if not each.fails] or list(outcomes)
    facts = {name: Fact(attack.scene.number(formula)) for name, formula in attack.rule.plain_hit.items()}
    return imagined(attack, scene, "hit" if "hit" in outcomes else successes[-1], facts)


def damage_scene(attack: Attack, guard: Guard, after: Scene) -> Scene | None:
    """The test of the damage that follows an outcome, if any does."""
    own, plan = attack.weapon.own_damage, damage_plan(attack.ruleset)
    if own is not None:
        return typed_dice(after, own, "Damage") if own != "none" and after.holds("succeeded") else None
    if plan is None or not after.holds(attack.rule.deals):
        return None
    givens = withs(plan.rule.with_, PLAIN) | dict(guard.scene.givens)
    facts = {ROLL_NAME: Fact("Damage")}
    return Scene(after.actor, after.target, plan=plan, givens=givens, facts=facts, earlier=after)


def vet(attack: Attack) -> None:
    """Raise now, before anyone is asked to react, if the attack can't be worked out."""
    guard = best(guards(attack))
    ready_throws(guard.scene)
    if damage := damage_scene(attack, guard, plain_hit(attack, guard.scene)):
        ready_throws(damage)


def strike(attack: Attack, guard: Guard, tape: Tape) -> Strike:
    outcomes, contest = outcomes_of(attack), None
    key = foregone(attack)
    if key is None and guard.scene.plan:
        contest = play(guard.scene, tape)
    if contest and contest.key:
        outcome, after = (
            outcomes[contest.key],
            contest.after.then(dict.fromkeys(attack.rule.foregone, Fact(False))),
        )
    else:
        key = key or "hit"
        outcome, after = outcomes[key], imagined(attack, contest.scene if contest else guard.scene, key)
    damage = damage_scene(attack, guard, after)
    is_halved = damage is None and halves(attack, outcome) and contest is not None
    if is_halved:
        damage = damage_scene(attack, guard, plain_hit(attack, after))
    if damage is None:
        return Strike(outcome, after, contest)
    rolled = play(damage, tape, "damage ")
    amount = halved(rolled.result) if is_halved else max(0, rolled.result)
    return Strike(outcome, after, contest, rolled, amount, is_halved)


def halves(attack: Attack, outcome: Outcome) -> bool:
    is_a_plain_miss = outcome.fails and outcome.takes is None
    return attack.weapon.half_on_miss and is_a_plain_miss and outcome not in attack.rule.foregone.values()


def halved(damage: int) -> int:
    return max(1, damage // 2)


def reduction(attack: Attack, guard: Guard) -> int:
    """What the target's armour can take off. An item that takes the blow in its place has none of it."""
    formula = attack.rule.reduction
    return max(0, attack.target.sheet.compute(formula)) if formula and not guard.rule.absorbs else 0


def reduced(attack: Attack, guard: Guard, damage: int) -> int:
    """What gets through the target's armour."""
    armour = reduction(attack, guard)
    if not armour:
        return damage
    least = max(0, attack.target.sheet.compute(attack.rule.reduced_to))

    def left_of(total: int) -> int:
        return max(total - armour, min(total, least))

    return left_of(attack.earlier_damage + damage) - left_of(attack.earlier_damage)


def reward_scene(attack: Attack, guard: Guard, after: Scene | None = None) -> Scene:
    """From the defender's side, for what its reaction earns."""
    givens = {"amount": Given((guard.rule.amount,)), "reach": Given((guard.rule.reach,))}
    return Scene(attack.target, attack.attacker, givens=givens, earlier=after)
