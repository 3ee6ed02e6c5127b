"""Damage, healing, spending and rest, outside an attack."""

from dataclasses import replace

from bot.play.model.pieces import Character
from bot.play.reports import sentences
from bot.play.reports.lines import Line, small
from bot.play.reports.report import Report
from bot.play.status import tracks
from bot.play.status.amounts import read_amount
from bot.play.table.table import Table
from bot.play.table.targets import PARTY
from bot.play.table.transaction import action
from rules.errors import RulesError
from rules.text.spelling import listed, show


@action
def damage(table: Table, amount: str, target: str | None, track: str | None, *, direct: bool) -> Report:
    targets, key = table.own_targets(target), _track(table, track)
    before = table.sheet(targets[0])
    dealt, lines = read_amount(table, amount, "Damage never heals: use /heal.")
    amounts = []
    for character in targets:
        taken, rolled = (dealt, []) if direct else resist(table, character, key, dealt)
        amounts.append(taken)
        lines += rolled + tracks.hurt(table, character, key, taken)
    what = sentences.damage(table.rules, key, amounts[0] if len(targets) == 1 else dealt)
    worse = sentences.worsening(targets[0], before, table.sheet(targets[0]))
    title = f"{targets[0].name} takes {what}{worse}" if len(targets) == 1 else what
    return sentences.report_on(targets, title, lines, "bad")


def resist(table: Table, character: Character, track: str, amount: int) -> tuple[int, list[Line]]:
    """What is left of some damage after the game's own reduction."""
    if track != table.rules.health or not amount:
        return amount, []
    left, throws = table.rules.procedure.soften(table.sheet(character), amount).play(table.die)
    named = (replace(thrown, label=f"{character.name}'s {thrown.label}") for thrown in throws)
    lines = [each for thrown in named for each in sentences.throw(thrown, secret=character.secret)]
    if throws:
        lines.append(small(f"{left} of {amount} damage gets through."))
    return left, sentences.naming(character, lines)


@action
def heal(table: Table, amount: str, target: str | None, track: str | None) -> Report:
    targets, key = table.targets(target), _track(table, track)
    healed, lines = read_amount(table, amount, "Healing never harms: use /damage.")
    if len(targets) == 1 and not targets[0].secret:
        sheet = table.sheet(targets[0])
        healed = min(healed, sheet.number(key) - sheet.current(key))
    for character in targets:
        lines.append(tracks.restore(table, character, key, healed))
    what = f"{healed} {table.rules.short(key)}"
    return sentences.report_on(
        targets, f"{targets[0].name} heals {what}" if len(targets) == 1 else f"{what} healed", lines
    )


@action
def spend(table: Table, amount: str, target: str | None, track: str | None) -> Report:
    rules, targets = table.rules, table.own_targets(target)
    spendable = [key for key, each in rules.declared.tracks.items() if each.spend]
    key = rules.track_names.find(track) if track else next(iter(spendable), None)
    if key not in spendable:
        choices = (
            f"Only {listed(map(rules.short, spendable), 'and')}" if spendable else "Nothing in this game"
        )
        raise RulesError(f"{choices} can be spent. Use /damage to lower another track.")
    spent, lines = read_amount(table, amount, "To get some back, use /heal.")
    for character in targets:
        sheet = table.sheet(character)
        if spent > (left := sheet.current(key)):
            raise RulesError(
                f"{character.name} has only {show(left)} {rules.short(key)}. Spend less, or rest."
            )
        lines.append(tracks.restore(table, character, key, -spent))
    what = f"{spent} {rules.short(key)}"
    return sentences.report_on(
        targets, f"{targets[0].name} spends {what}" if len(targets) == 1 else f"{what} spent", lines
    )


@action
def rest(table: Table, kind: str | None, target: str | None) -> Report:
    rules = table.rules
    runs_it = table.is_gm and not (table.active and table.active.owner)
    targets = table.own_targets(PARTY if target is None and runs_it else target)
    rests = {key: each for key, each in rules.declared.rests.items() if not each.after_fight}
    taken = rests.get(rules.rest_names.find(kind)) if kind else next(iter(rests.values()), None)
    if taken is None:
        choices = f"Choose {listed(each.label for each in rests.values())}" if rests else "Use /heal"
        raise RulesError(f"These rules have no such rest to take. {choices}.")
    lines = []
    for character in targets:
        healed = tracks.take_rests(table, character, [taken])
        lines += [sentences.health(character, table.sheet(character)), *healed]
    if any(map(table.fight_of, targets)):
        lines.append(small("⚠ The fight is still on. /fight end ends it."))
    title = f"{taken.label}: {targets[0].name}" if len(targets) == 1 else taken.label
    return sentences.report_on(targets, title, lines)


def _track(table: Table, name: str | None) -> str:
    return table.rules.track_names.find(name) if name else table.rules.health
