"""What a defender earns when a reaction holds."""

from bot.play.combat import turns
from bot.play.model.pieces import Character, Hindrance, PendingAttack, PendingOffer
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Strong, line, small
from bot.play.reports.report import Offer, Report, reference
from bot.play.status import harm, tracks
from bot.play.table.table import Table
from bot.play.table.transaction import action
from rules.resolution import checks
from rules.resolution.procedure import Attack, Guard
from rules.sheets.declaration import DEFLECTED
from rules.text.spelling import counted

#: The setting by which a game lets its damage reduction work against a `riposte`.
RESISTED = "riposte_resisted"

_MOST_OPENINGS, _MOST_CHOICES = 5, 25
_USED = "That has been used already, or has lapsed."


def promise(table: Table, attack: Attack, guard: Guard) -> str | None:
    """What a reaction would earn, for the defender who is choosing one."""
    amount = _amount(attack, guard)
    return {
        "step": f"you may move {counted(amount, 'unit')}",
        "taunt": f"win a contest to cost them {counted(amount, 'die', 'dice')}",
        "riposte": f"you deal {amount} damage back",
        "deflect": "you send damage at someone",
        "shove": amount and f"you shove them {counted(amount, 'unit')}",
        "recover": amount and f"you recover {amount} {table.rules.short(_recovered(table))}",
    }.get(guard.rule.reward or "") or None


def _amount(attack: Attack, guard: Guard) -> int:
    return max(0, attack.target.compute(guard.rule.amount))


def _recovered(table: Table) -> str:
    rules = table.rules
    return next((key for key, each in rules.declared.tracks.items() if each.spend), rules.health)


def earn(
    table: Table, blow: PendingAttack, attack: Attack, guard: Guard
) -> tuple[list[Line], tuple[Offer, ...]]:
    """What moves or hurts someone is seen by all. What only a secret sheet holds is covered."""
    attacker, defender = table.character(blow.attacker), table.character(blow.target)
    rules, rule, amount = table.rules, guard.rule, _amount(attack, guard)
    label, units = Strong(rule.label), counted(amount, "unit")

    def says(full: str, cover: str) -> Line:
        return sentences.about(defender, line(label, f": {full}"), label, f": {cover}")

    match rule.reward:
        case "step" if amount:
            return [line(label, f": {defender.name} may move {units} to a free space.")], ()
        case "shove" if amount:
            return [line(label, f": {attacker.name} is shoved back {units} in a straight line.")], ()
        case "riposte":
            resisted = RESISTED in rules.declared.settings and attack.target[RESISTED]
            taken, lines = harm.resist(table, attacker, rules.health, amount) if resisted else (amount, [])
            lines.append(line(label, f": {attacker.name} takes {taken} damage."))
            return lines + tracks.hurt(table, attacker, rules.health, taken), ()
        case "recover":
            track = _recovered(table)
            missing = attack.target.number(track) - attack.target.current(track)
            gained = f"{defender.name} recovers {min(amount, missing)} {rules.short(track)}."
            return [
                says(gained, f"{defender.name} recovers."),
                sentences.about(defender, tracks.restore(table, defender, track, amount)),
            ], ()
        case "taunt":
            cost = f"against {defender.name} {_until(table, attacker)}."
            wins = f"if {defender.name} wins the contest, {attacker.name} loses"
            contest = says(f"{wins} {counted(amount, 'die', 'dice')} {cost}", f"{wins} dice {cost}")
            won = Offer(
                f"{defender.name} won the contest", reference("taunt", _open(table, blow, rule.label, amount))
            )
            return [contest, *[small(rule.note)] * bool(rule.note)], (won,)
        case "deflect":
            outcome, throws = checks.gamble(checks.declare(attack.target, DEFLECTED)).play(table.die)
            lines = [each for thrown in throws for each in sentences.throw(thrown, secret=defender.secret)]
            if outcome.degree <= 0:
                return [*lines, line(label, ": no damage goes back.")], ()
            sends = f"{defender.name} sends {outcome.degree} damage at one target within"
            reach = counted(attack.target.compute(rule.reach), "unit")
            id = _open(table, blow, rule.label, outcome.degree)
            menu = Offer(
                f"{rule.label} at…", reference("deflect", id), choices=_others(table, defender, attacker)
            )
            return [*lines, says(f"{sends} {reach}.", f"{sends} range.")], (menu,)
    return [], ()


def _until(table: Table, attacker: Character) -> str:
    return "until its next turn ends" if table.fight_of(attacker) else "on its next attack"


def _open(table: Table, blow: PendingAttack, name: str, amount: int) -> str:
    unused = [each for each in table.state.all(PendingOffer) if each.defender == blow.target]
    for lapsed in unused[: 1 - _MOST_OPENINGS]:
        table.state.remove(lapsed)
    opening = PendingOffer(
        id=table.new_id(),
        name=name,
        attacker=blow.attacker,
        defender=blow.target,
        amount=amount,
        turn=blow.turn,
    )
    return table.state.put(opening).id


def _others(table: Table, defender: Character, attacker: Character) -> tuple[tuple[str, str], ...]:
    """The attacker first, then those in the fight, then everyone else in sight."""
    fight = table.fight_of(defender)
    near = [*(turns.order(table, fight) if fight else ()), *table.characters]
    choices = {attacker.id: attacker.name} | {
        c.id: c.name for c in near if c is not defender and not c.hidden
    }
    return tuple((name, id) for id, name in choices.items())[:_MOST_CHOICES]


def _use(table: Table, id: str) -> tuple[PendingOffer, Character]:
    opening = table.need(PendingOffer, id, _USED)
    defender = table.character(opening.defender)
    table.require_control(defender)
    table.concerns(defender)
    defender.hidden = False
    table.state.remove(opening)
    return opening, defender


@action
def taunt(table: Table, id: str) -> Report:
    opening, defender = _use(table, id)
    attacker = table.character(opening.attacker)
    name = f"{defender.name}'s {opening.name}"
    # A second one from the same defender renews the first.
    attacker.hindrances[defender.id] = Hindrance(
        name=name, target=defender.id, dice=opening.amount, turn=opening.turn
    )
    # The number is no secret now: the attacker is about to throw that many fewer.
    lost = counted(opening.amount, "die", "dice")
    said = line(f"It loses {lost} against {defender.name} {_until(table, attacker)}.")
    return sentences.report_on([attacker], f"{attacker.name} is shaken by {name}", [said], "plain")


@action
def deflect(table: Table, id: str, target_id: str) -> Report:
    opening, defender = _use(table, id)
    target, track = table.character(target_id), table.rules.health
    taken, lines = harm.resist(table, target, track, opening.amount)
    lines += tracks.hurt(table, target, track, taken)
    table.concerns(target)
    return sentences.report_on(
        [target], f"{defender.name}'s {opening.name}: {target.name} takes {taken} damage", lines
    )
