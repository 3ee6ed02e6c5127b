"""The abilities that a character has, how often each has been used, and what a rest gives back."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from bot.play.model.pieces import Ability, Character, Counter, Party, in_order
from bot.play.reports.lines import say, tell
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
    return read_ability(
        table.rules.counting(tuple(ability.counts)), ability.line or (rule.line if rule else "")
    )


def uses_left(character: Character, ability: Ability, reading: AbilityTerms) -> int | None:
    return None if reading.uses is None else max(0, reading.uses - character.used.get(fold(ability.name), 0))


def count_use(character: Character, ability: Ability) -> None:
    character.used[fold(ability.name)] = character.used.get(fold(ability.name), 0) + 1


def refresh(story: Story, character: Character, periods: Collection[str]) -> None:
    """Give back the uses and the counters that come back with one of these rests, or with a fight's end."""
    _refresh_uses(story, character, periods)
    if back := _reset(character.counters.values(), periods):
        story.say(say("{who}: {back}.", who=character, back=back).small().about(character))
    party = None if character.npc else story.table.state.get(Party)
    if party and (back := _reset(party.counters.values(), periods)):
        story.say(tell("The party: {back}.", back=back).small())


def _reset(counters: Iterable[Counter], periods: Collection[str]) -> str:
    """The result says which moved, and where to."""
    due = [each for each in counters if each.reset in periods and each.count != each.goes_back_to]
    for counter in due:
        counter.count = counter.goes_back_to
    return listed((f"{each.name} is back to {each.count:,}" for each in due), "and", 6)


def _refresh_uses(story: Story, character: Character, periods: Collection[str]) -> None:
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
