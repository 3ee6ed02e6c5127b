"""The next step for someone, from where they are, with examples in their campaign's game."""

from bot.play.campaign import ready_made
from bot.play.characters import weapons
from bot.play.combat import turns
from bot.play.model.pieces import Character, Fight, PendingAttack
from bot.play.reports.lines import Line, Strong, Typed, heading, line, small
from bot.play.reports.report import Report
from bot.play.table.table import Table
from bot.play.table.transaction import look
from bot.play.table.visit import Visit
from rules.loading import library
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Sheet
from rules.text.spelling import listed


def _step(what: str, command: str) -> list[Line]:
    return [line(Typed(command)), small(what)]


_DICE = [
    *_step("Roll any dice", "/roll dice:4d6kh3"),
    *_step("See your chances", "/odds dice:2d20kh1+3 versus:15"),
]

_JOURNAL = [
    *_step("Remember something", "/note add text:The ferryman owes us"),
    *_step("Catch up on the last session", "/recap"),
]


async def guide(visit: Visit) -> Report:
    async with visit.database.reading() as connection:
        table = await look(connection, visit)
    title, lines = _at_table(table) if table else _without_campaign(visit)
    offers = tuple(ready_made.button(table)) if table and not table.active else ()
    return Report(title, tuple(lines), offers=offers)


def _without_campaign(visit: Visit) -> tuple[str, list[Line]]:
    games = small(f"Games: {listed((library.name_of(game) for game in library.GAMES), 'and')}, or your own.")
    if not visit.installed_here:
        return "Dice work here", [*_DICE, line("Add Tableside to a server for characters and fights."), games]
    start = _step("The GM starts one, and picks its game from a menu", "/campaign start name:Saltmarsh")
    return "Next: start a campaign", [*start, games, heading("Without one"), *_DICE]


def _at_table(table: Table) -> tuple[str, list[Line]]:
    mine, example = table.active, table.rules.declared.example
    for blow in table.state.all(PendingAttack):
        if (target := table.character(blow.target)).owner == table.visit.user_id:
            again = _step("Press a reaction on its card. This posts the card again", "/fight show")
            return f"Next: defend {target.name}", again
    if table.fight and (mine or table.is_gm):
        return _in_a_fight(table, table.fight, mine)
    if table.is_gm and not mine:
        return _for_a_gm(table)
    if mine is None:
        return "Next: make a character", [
            *_step("On a form", "/character create name:Mira"),
            *(_step("Or in one line", f"/character create name:Mira stats:{example}") if example else ()),
        ]
    rules = table.rules
    roll = _a_roll(table.sheet(mine))
    stat, weapon = _a_stat(rules), rules.declared.example_weapon
    return f"You are playing {mine.name}", [
        *_step("Read your sheet, and roll from it", "/sheet"),
        *(_step("Store a weapon", f"/weapon add name:Heirloom stats:{weapon}") if weapon else ()),
        *_attack(table, mine),
        *(_step("Make a check", f"/check roll:{roll}") if roll else ()),
        *(_step("See where a number comes from", f"/stat stat:{stat}") if stat else ()),
        *_JOURNAL,
        *_step("Count gold, XP or slots", "/counter add name:Gems value:10"),
        *_step("Spend some, or get some with /gain", "/spend amount:2 gems"),
        *_step("Carry something. With stats, it modifies your sheet", "/item add name:Torch count:3"),
        *_step("Write a description and notes", "/character notes"),
    ]


def _for_a_gm(table: Table) -> tuple[str, list[Line]]:
    example = table.rules.declared.example
    stats = f" stats:{example}" if example else ""
    make = _step("Make opponents", f"/character create name:Goblin npc:True count:3{stats}")
    fight = _step("Roll initiative for everyone" if _is_rolled(table) else "Take turns", "/fight start")
    others = [
        *_step("Keep the party in view", "/party live:True"),
        *_step("Keep a clock, or the party's gold", "/counter add name:Doom value:0 max:6 character:party"),
        *_step("Keep a random table", "/table save name:Weather rows:Sun, Rain, Fog for 1d4 hours"),
        *_JOURNAL,
        *_step("Read our rulings, and change any", "/rules show"),
        small("Players make their own characters with /character create."),
    ]
    party = (table.sheet(each) for each in table.characters if not each.npc)
    if roll := _a_roll(next(party, Sheet(table.rules))):
        others[:0] = _step("Ask the party to roll", f"/call roll:{roll}")
        if table.rules.declared.attack is None:
            return "Next: call for a roll", others
    if any(character.npc for character in table.characters):
        return "Next: start a fight", [*fight, *make, *_preparing(table), *others]
    return "Next: make an opponent", [*make, *fight, *_preparing(table), *others]


def _preparing(table: Table) -> list[Line]:
    """It follows the making of some goblins."""
    lines = [
        *_step("Keep them for any later fight", "/bestiary save"),
        *_step("Prepare a fight", "/encounter save name:Ambush monsters:3 Goblin"),
        small("/encounter odds then gives the party's chances, and /encounter start begins it."),
    ]
    if monster := next(iter(table.rules.declared.monsters.values()), None):
        lines += _step("Or fight the game's own monsters now", f"/fight start target:3 {monster.label}")
    return lines


def _in_a_fight(table: Table, fight: Fight, mine: Character | None) -> tuple[str, list[Line]]:
    rules, acting = table.rules, table.character(fight.acting)
    if mine and mine.id not in fight.fighters and not table.is_gm:
        joining = f"Roll initiative for {mine.name}" if _is_rolled(table) else f"Bring {mine.name} in"
        return "Next: join the fight", _step(joining, "/fight add")
    stat = _a_stat(rules)
    blessing = f" stats:{stat.lower()} +1" if stat else ""
    lines = [
        *_attack(table, mine or acting),
        *_step("End the turn, as the Next button does", "/fight next"),
        small("/fight delay puts it off until later in the round."),
        *_step("Add an effect", f"/effect add name:Blessed{blessing} rounds:3"),
        *(_step("Heal", "/heal amount:1d4") if rules.health else ()),
        *_step("Take back a mistake", "/undo"),
    ]
    if table.is_gm:
        lines += _step("End the fight", "/fight end")
        lines.append(small("/attack takes several attackers too, such as character:Goblin *."))
    elif not table.controls(acting):
        lines.insert(0, line("You will be pinged when ", Strong("your turn"), " begins."))
    return f"It is {acting.name}'s turn", lines


def _attack(table: Table, attacker: Character) -> list[Line]:
    if not weapons.arsenal(table, attacker):
        return []
    others = [each for each in table.known if each is not attacker]
    foe = min(others, key=lambda each: each.npc == attacker.npc, default=None)
    weapon = weapons.choose(table, attacker, None)
    tip = ". Add odds:True to see your chances first" if foe and table.may_read(foe) else ""
    return _step(f"Attack with {weapon.name}{tip}", f"/attack target:{foe.name if foe else 'Goblin'}")


def _is_rolled(table: Table) -> bool:
    return turns.kind_of_order(table.rules) == "rolled"


def _a_roll(sheet: Sheet) -> str | None:
    """The first that has a button on the sheet."""
    rolls = sheet.ruleset.declared.rolls.values()
    return next((each.label for each in rolls if sheet.passes(each.button) and sheet.passes(each.when)), None)


def _a_stat(rules: Ruleset) -> str | None:
    """One that is a number."""
    keys, sheet = (*rules.declared.board, *rules.declared.tracks, *rules.stats), Sheet(rules)
    return next((rules.label(key) for key in keys if type(sheet.get(key)) is int), None)
