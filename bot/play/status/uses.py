"""The abilities that a character has, and how often each has been used."""

from collections.abc import Collection
from contextlib import suppress

from bot.play.model.pieces import Ability, Character, in_order
from bot.play.reports.lines import say
from bot.play.status.story import Story
from bot.play.table import names
from bot.play.table.table import Table
from rules.errors import RulesError
from rules.shorthand.abilities import AbilityTerms, read_ability
from rules.text.spelling import fold, listed


def abilities_of(table: Table, character: Character) -> list[Ability]:
    """Its own, then those that the game gives everyone."""
    own, declared = in_order(character.abilities), table.rules.declared.abilities
    common = [Ability(name=rule.label, key=key) for key, rule in declared.items() if rule.everyone]
    sheet = table.sheet(character) if common else None
    usable = (each for each in common if sheet and sheet.passes(declared[each.key].when))
    return own + [each for each in usable if not names.exact(own, each.name)]


def reading_of(table: Table, ability: Ability) -> AbilityTerms:
    """One from the game's list follows the game, unless a line was typed for it."""
    rule = table.rules.declared.abilities.get(ability.key)
    return read_ability(table.rules, ability.line or (rule.line if rule else ""))


def uses_left(character: Character, ability: Ability, reading: AbilityTerms) -> int | None:
    return None if reading.uses is None else max(0, reading.uses - character.used.get(fold(ability.name), 0))


def count_use(character: Character, ability: Ability) -> None:
    character.used[fold(ability.name)] = character.used.get(fold(ability.name), 0) + 1


def refresh(story: Story, character: Character, periods: Collection[str]) -> None:
    """Give back the uses that come back with one of these rests, or with the end of a fight."""
    if not character.used:
        return
    back = []
    for ability in abilities_of(story.table, character):
        # One that today's rules can't read has no period to come back with.
        with suppress(RulesError):
            if fold(ability.name) in character.used and reading_of(story.table, ability).refresh in periods:
                del character.used[fold(ability.name)]
                back.append(ability.name)
    if back:
        story.say(
            say("{who} can use {back} afresh.", who=character, back=listed(back, "and"))
            .small()
            .about(character)
        )
