"""An attack that waits for its target to choose a reaction."""

from contextlib import suppress

from bot.play.combat import resolve, rewards
from bot.play.model.pieces import PendingAttack
from bot.play.reports import sentences
from bot.play.reports.lines import line, small
from bot.play.reports.report import Offer, Report, reference
from bot.play.rolling import chances
from bot.play.table.table import Table
from bot.play.table.transaction import action
from rules.errors import OpenError, RulesError
from rules.resolution import combat
from rules.resolution.procedure import Attack, Guard

_SETTLED = "That attack is settled already, or was called off. /history shows what happened."


def is_a_choice(table: Table, blow: PendingAttack, attack: Attack, guards: list[Guard]) -> bool:
    target = table.character(blow.target)
    if len(guards) == 1 or target.npc or target.auto_defend:
        return False
    return table.rules.procedure.foregone(attack) is None


def prompt(table: Table, blow: PendingAttack) -> Report:
    attacker, target = resolve.sides(table, blow)
    attack, guards = resolve.meet(table, blow)
    procedure, best = table.rules.procedure, combat.best(guards)
    # Now, while it can still be refused, find out whether the attacker can make this attack at all.
    procedure.contest(attack, best)
    lines = [*resolve.opening_lines(table, [blow], attack), sentences.health(target, attack.target)]
    offers = []
    for guard in guards:
        label = procedure.aim(attack, guard)
        if not attacker.secret:
            with suppress(RulesError):  # Past the limit for exact odds, the choice still stands.
                label += f" · {chances.percent(combat.chance_to_hold(attack, guard))}"
        offers.append(
            Offer(label, reference("react", blow.id, guard.key), "main" if guard is best else "plain")
        )
        if guard.rule.absorbs:
            lines.append(small(f"If {guard.rule.label} fails, the item takes the damage instead of you."))
        elif gain := rewards.promise(table, attack, guard):
            lines.append(small(f"If {guard.rule.label} holds, {gain}."))
    if not attacker.secret:
        lines.append(small("Each percentage is the chance that it holds."))
    offers.append(Offer("Cancel", reference("cancel_attack", blow.id)))
    return Report(
        f"{target.name}, how do you defend?", tuple(lines), "asking", tuple(offers), ping=target.owner
    ).settled()


def prompt_again(table: Table, blow: PendingAttack) -> Report:
    """The prompt of an attack that has waited, and which a change since then may have made impossible."""
    try:
        return prompt(table, blow)
    except RulesError:
        attacker, target = resolve.sides(table, blow)
        said = line(f"A sheet or a rule has changed since {attacker.name} declared it.")
        offers = (Offer("Cancel", reference("cancel_attack", blow.id)),)
        return Report(f"The attack on {target.name} can't go on", (said,), "asking", offers).settled()


@action
def react(table: Table, id: str, key: str) -> Report:
    blow = table.need(PendingAttack, id, _SETTLED)
    table.require_control(table.character(blow.target))
    attack, guards = resolve.meet(table, blow)
    guard = next((guard for guard in guards if guard.key == key), None)
    if guard is None:
        raise OpenError(
            "The rules have changed, and that reaction is no longer legal. Choose another, or cancel."
        )
    table.state.remove(blow)
    return resolve.introduced(table, [blow], attack, resolve.resolve(table, blow, attack, guard))


@action
def cancel(table: Table, id: str) -> Report:
    blow = table.need(PendingAttack, id, _SETTLED)
    attacker, target = resolve.sides(table, blow)
    if not table.controls(attacker):
        raise OpenError(f"Only the attacker or a {table.rules.declared.gm} can call an attack off.")
    table.state.remove(blow)
    if blow.alone and (made := attacker.attacks_made.pop(blow.turn, 0)) > 1:
        attacker.attacks_made[blow.turn] = made - 1
    if not blow.turn:
        # Outside a fight, declaring the attack spent these.
        attacker.hindrances = {each.target: each for each in blow.hindrances} | attacker.hindrances
    return Report("Attack called off", (line(f"{attacker.name} doesn't attack {target.name}."),)).settled()
