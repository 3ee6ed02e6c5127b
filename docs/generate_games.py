"""Write each built-in game's page from its ruleset: python docs/generate_games.py"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rules.loading import house, library
from rules.sheets.declaration import Declaration, Defence, Entry, Input, Roll, Stat
from rules.sheets.ruleset import Ruleset
from rules.sheets.values import accepts
from rules.text.spelling import show, signed, words

FOLDER = Path(__file__).parent / "games"

#: What each procedure does, which no ruleset says.
PLAY = {
    "rise": """\
- **A check** is a d10, which doesn't explode, plus its bonus. Meeting `versus` succeeds. The `dice`
  option is refused: use `bonus`.
- **An attack** is a d10 plus `to_hit`, and each 10 rolls again and adds. Meeting the defense hits, and
  each full 10 above it deals the damage once more.
- **Damage** is the weapon's dice plus `damage_bonus`, at least 1 before it is multiplied. An attack
  with no damage has no glancing blow.
- **Wounds.** Falling below 0 HP gives one vital wound, and each further half of maximum HP another.
  Each rolls a d10 plus `vital_roll`, less 2 for each wound held. Negative HP returns to 0 when the
  round ends, or at once outside a fight. NPCs stop at 0 and take no wounds.
- **Odds** are exact for each outcome, up to a defense 190 above the accuracy. Expected damage follows
  explosions until less than one chance in 10¹² is left, and counts that remainder where it stopped.""",
    "d6pool": """\
- **A check** rolls a pool of d6 and counts successes. `dice` changes the pool, `bonus` the count, and
  `versus` is the count to reach. A pool of 0 dice or fewer has no successes.
- **An attack** hits with more successes than the defender's reaction. Each unit of `distance` past the
  effective range costs a die, and past the maximum range it misses with no roll. A turn's later attacks
  are marked as costing +1 AP.
- **Damage** is the damage pool less the target's Resistance successes, which never take off the last
  point. Resistance is also rolled against Deflect and `/damage`, unless that is `direct`. A Deflect
  pool with no successes deals nothing.
- **A reaction that holds** earns its reward.""",
    "breakrpg": """\
- **An attack** is a d20 plus `to_hit`, and meeting the Defense Rating hits. Set `against` to `unaware`
  for a target that is unaware or can't evade.
- **Edge and Snag** are the `dice` option, at 1 and −1: the better or the worse of two d20. More don't
  stack.
- **Damage** is the weapon's Hearts, plus 1 when the total reaches its `extra_damage_at`, plus
  `damage_bonus`, plus `critical_damage` on a critical hit.
- **Injuries.** Losing the last Heart is the first, and each later hit another. The card gives the
  column and a d20.
- **Class numbers.** On a player's new character, `attack 1, hearts 3, psy 2` sets the three class inputs.
  For an NPC, and in an edit, those names pin the totals.""",
    "stormchaser": """\
- **A pool** of 1 or more rolls that many d20 and keeps the highest. A pool of 0 rolls two and keeps the
  lowest, −1 rolls three, and so on.
- **A check** succeeds on meeting `versus`. It is a critical success when two dice of a keep-highest
  pool meet it, and a critical failure when it falls 5 or more short. A kept 20 is one degree better, a
  kept 1 one worse.
- **An attack** hits on meeting the defence. In melee, the target of an attack on Dexterity evades,
  blocks or braces. A brace is never chosen automatically, since the item takes the damage.
- **Damage** is one set of the weapon's dice for each die that would hit, at its maximum for a natural
  20. A keep-lowest pool deals one set. Flat amounts are added once, and a hit deals at least 1.""",
    "kingdoms": """\
- **A test** rolls a pool of d12 against a difficulty threshold (DT), which is `versus`, from 1
  to 11. A die above the DT is a success and any other a failure; a 12 or a 1 counts twice. The test
  passes when successes less failures, the margin, is above 0. `bonus` adds to the margin. An empty pool
  fails.
- **An attack** is a test of `attack_pool`, whose DT is the defence less `threshold_reduction`.
- **Damage** rolls the weapon's die once for each point of margin and of `extra_damage_dice`, and adds
  `damage_bonus`. It is never below 0.""",
}


def page(game: str) -> str:
    ruleset = library.load(game)
    declared = ruleset.declared
    blocks = [
        f"<!-- Written by docs/generate_games.py from rules/systems/{game}.toml. Edit those. -->",
        f"# {declared.name}",
        f"{declared.credit} Source: <{declared.url}>",
        f"```\n/campaign start name: Our game  ruleset: {game}\n"
        f"/character create name: Ada  stats: {declared.example}\n"
        f"/weapon add name: Favourite  stats: {declared.example_weapon}\n```",
        "In the tables, *page* is the rulebook page that this sheet was made from, *book* is elsewhere in\n"
        "the game's rules, and *ruling* is our decision. [Ruleset format](../ruleset-format.md) explains\n"
        "the formulas, and [Homebrew](../homebrew.md) how to change them.",
        f"## How it plays\n\n{PLAY[game]}",
        *_sheet(declared),
        *_combat(declared),
        *_harm(declared),
        _table("## Tables", ("Key", "Holds", "Rows", "From"), _lookups(declared)),
        _table("## Our rulings", ("Rule", "For `/rules set`", "Ruling"), _rulings(ruleset)),
        "## Left to the table\n\n" + "\n".join(f"- {item}" for item in declared.left_to_the_table),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _sheet(declared: Declaration) -> Iterator[str]:
    yield _table("## Inputs", ("Key", "Name", "Takes", "Default", "From"), _inputs(declared.inputs))
    yield _table("## Stats", ("Key", "Name", "Formula", "From"), _stats(declared.stats))
    spreads = ((_code(k), ", ".join(map(_code, s.reaches)), _from(s)) for k, s in declared.modifiers.items())
    yield _table("### Modifiers that reach several stats", ("An effect on", "Changes", "From"), spreads)
    rolls = ((_code(key), _name(roll), _roll(roll), _from(roll)) for key, roll in declared.rolls.items())
    yield _table("## Rolls", ("Key", "Name", "Rolls", "From"), rolls)
    yield _table("## Settings", ("Key", "Name", "Takes", "Default", "From"), _inputs(declared.settings))


def _combat(declared: Declaration) -> Iterator[str]:
    yield _table("## Weapons", ("Field", "Name", "Takes", "Default", "From"), _inputs(declared.weapon))
    attacks = (
        (
            _code(key),
            ", ".join(f"{words(f)} {show(v)}" for f, v in each.weapon.items()) or "the defaults",
            _from(each),
        )
        for key, each in declared.attacks.items()
    )
    yield _table("### Default attacks", ("Key", "Fields", "From"), attacks)
    yield _table("### Combat formulas", ("Key", "Name", "Formula", "From"), _stats(declared.combat))
    for heading, guards in (("Defences", declared.defences), ("Reactions", declared.reactions)):
        rows = ((_code(key), _guard(rule), _from(rule)) for key, rule in guards.items())
        yield _table(f"### {heading}", ("Key", "Rule", "From"), rows)


def _harm(declared: Declaration) -> Iterator[str]:
    tracks = (
        (_code(key), _code(track.stops_at_zero), show(track.spend), _from(track))
        for key, track in declared.tracks.items()
    )
    yield _table("## Harm and rest", ("Track", "Stops at 0", "Can be spent", "From"), tracks)
    states = (
        (state.label, _clauses(wound=state.wound, when=state.when), show(state.down), _from(state))
        for state in declared.states.values()
    )
    yield _table("### States", ("State", "Holds", "Out of the fight", "From"), states)
    wounds = (
        (_code(wound.at), wound.label, ", ".join(f"`{k}` {signed(n)}" for k, n in wound.modifiers.items()))
        for wound in declared.wounds.values()
    )
    yield _table("### Wounds, in the order that they heal", ("At", "Wound", "On the sheet"), wounds)
    rests = (
        (rest.label, _clauses(**rest.restores, wounds=rest.heals_wounds), _from(rest))
        for rest in declared.rests.values()
    )
    yield _table("### Rests", ("Rest", "Restores", "From"), rests)


def _inputs(entries: Mapping[str, Input]) -> Iterator[Sequence[str]]:
    for key, entry in entries.items():
        yield _code(key), _name(entry), accepts(entry), show(entry.default), _from(entry)


def _stats(entries: Mapping[str, Stat]) -> Iterator[Sequence[str]]:
    for key, stat in entries.items():
        rule = [_code(stat.formula), _clauses(at_least=stat.min, at_most=stat.max, when=stat.when)]
        yield _code(key), _name(stat), ", ".join(filter(None, rule)), _from(stat)


def _roll(roll: Roll) -> str:
    if roll.when == "false":
        return roll.otherwise
    if roll.formula:
        return _code(roll.formula)
    return _clauses(pool=None if roll.dice == "1" else roll.dice, bonus=roll.bonus, ties_by=roll.ties)


def _guard(rule: Defence) -> str:
    reward = {rule.reward: rule.amount} if rule.reward else {}
    rest = _clauses(
        when=rule.when, damage_to=rule.track, in_place_of=rule.answers, **reward, within=rule.reach
    )
    return ", ".join(filter(None, (_code(rule.formula), rest)))


def _lookups(declared: Declaration) -> Iterator[Sequence[str]]:
    def cell(row: Any) -> str:
        return _code(row) if isinstance(row, str) else show(row)

    for key, table in declared.tables.items():
        rows = "; ".join(f"{words(name)}: {cell(row)}" for name, row in table.rows.items())
        yield _code(key), table.label, rows, _from(table)


def _rulings(ruleset: Ruleset) -> Iterator[Sequence[str]]:
    """One row for each entry, however many of its parts can be changed."""
    entries: dict[tuple[str, ...], list[house.Rule]] = {}
    for rule in house.catalogue(ruleset):
        if rule.source == "ruling":
            entries.setdefault(tuple(rule.path.partition(":")[0].split(".")[:2]), []).append(rule)
    for first, *others in entries.values():
        yield first.label.partition(":")[0], _code(first.path) + " and others" * bool(others), first.note


def _clauses(**formulas: str | None) -> str:
    usual = {"when": "true"} | dict.fromkeys(("bonus", "ties_by", "within", "wounds"), "0")
    return ", ".join(
        f"{words(k)} {_code(text)}" for k, text in formulas.items() if text and text != usual.get(k)
    )


def _name(entry: Entry) -> str:
    return f"{entry.label} ({entry.short})" if entry.short else entry.label


def _from(entry: Entry) -> str:
    return f"{entry.source}. {entry.note}" if entry.note and entry.source != "ruling" else entry.source


def _code(text: str) -> str:
    return f"`{' '.join(text.split())}`"


def _table(heading: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (columns, *rows)]
    return "\n".join([heading, "", lines[0], "|---" * len(columns) + "|", *lines[1:]]) if lines[1:] else ""


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for game in library.GAMES:
        (FOLDER / f"{game}.md").write_text(page(game), encoding="utf-8")
