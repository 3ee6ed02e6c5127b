"""Dice and sheets as lines of a report, each with what players may read of it."""

from collections.abc import Iterable, Iterator, Mapping

from bot.play.model.pieces import Character, in_order
from bot.play.reports.lines import Faces, Line, Span, Strong, all_of, bold, joined, line, named, say, small
from bot.play.reports.report import Report, Tone
from rules.dice import Face
from rules.errors import RulesError
from rules.resolution.throws import Thrown, recipe
from rules.sheets.declaration import StateRule
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Sheet
from rules.sheets.working import total
from rules.text.spelling import counted, show, signed

_MOST_MOVES = 8


def throw(thrown: Thrown, *, secret: bool = False, against_secret: bool = False) -> Iterator[Line]:
    """A throw's faces and result, then its recipe in small print.

    Players see only the faces of a secret character's throw, and nothing that tells of a secret opponent.
    """
    tells = thrown.telling if against_secret else ()
    label, faces, shift = f"{thrown.label} ", thrown.faces, total(thrown.modifiers)
    plain = tuple(Face(face.value, "plain") for face in faces) if "marks" in tells else faces
    dice: Span = Faces(faces) if faces else "(no dice)"
    bare: Span = Faces(plain) if faces else dice
    worth = "" if thrown.worth is None else f" → {show(thrown.worth)}"
    plus = f" {'−' if shift < 0 else '+'} {abs(shift)}" if shift else ""
    outcome: tuple[Span, ...] = (worth, plus, " = ", Strong(thrown.result))

    # Anyone can count a pool's successes. A sum says that there is more to it, whether there is or not.
    countable = "success" in thrown.result and not thrown.modifiers
    seen = (" = ?",) if "result" in tells else (" + ?",) if secret and not countable else outcome
    yield line(label, dice, *outcome).secret(
        label, bare, *seen, when=(bare, seen) != (dice, outcome) or bool(tells)
    )
    yield small(recipe(thrown)).secret(when=secret or "pool" in tells)


def in_small_print(told: list[Line]) -> Line:
    """A throw on one small line, so that its outcome stands out."""
    covers = [each.spans if each.cover is None else each.cover for each in told]
    whole = small(*joined(each.spans for each in told))
    return whole.secret(*joined(filter(None, covers)), when=any(each.cover is not None for each in told))


def labelled(label: str, amount: str) -> tuple[Span, ...]:
    """`Armor 12`, which a line may break before or after, but not inside."""
    return f"{label} ".replace(" ", "\N{NO-BREAK SPACE}"), Strong(amount)


def track(sheet: Sheet, key: str) -> str:
    """`4/10`."""
    maximum = sheet.get(key)
    return "?" if maximum is None else f"{show(sheet.current(key))}/{show(maximum)}"


def value(sheet: Sheet, key: str) -> str:
    if key in sheet.ruleset.declared.tracks:
        return track(sheet, key)
    found = sheet.get(key)
    return "?" if found is None else show(found)


def tracks(sheet: Sheet, keys: Iterable[str] | None = None) -> tuple[Span, ...]:
    """`HP 4/10 · MP 3/3 · injured`."""
    rules = sheet.ruleset
    amounts: list[tuple[Span, ...]] = [
        (f"{rules.short(key)} ", Strong(track(sheet, key))) for key in keys or rules.declared.tracks
    ]
    return joined([*amounts, *((state.label,) for state in _states(sheet))])


def _states(sheet: Sheet) -> list[StateRule]:
    """Of someone who is down, only that matters; and of wounds that fell them, only the worst."""
    states = sheet.states()
    down = [state for state in states if state.down]
    return down[:1] if down and down[0].wound else down or states


def condition(sheet: Sheet, key: str | None = None) -> str:
    """Health in a word, and any states, as a table would see them."""
    key = key or sheet.ruleset.health
    states = _states(sheet)
    labels = [state.label for state in states]
    if sheet.get(key) is None or any(state.down for state in states):
        return " · ".join(labels) or "unknown"
    left, maximum = sheet.current(key), sheet.number(key)
    word = "unhurt" if left >= maximum else "hurt" if left * 2 > maximum else "badly hurt"
    return " · ".join(labels if labels and left >= maximum else [word, *labels])


def health(character: Character, sheet: Sheet, key: str | None = None) -> Line:
    """A character's name and one track, or all of them."""
    full = say("{who:bold} · {tracks}", who=character, tracks=tracks(sheet, [key] if key else None))
    if not character.secret:
        return full.seen()
    return full.about(
        character, cover=say("{who:bold} · {looks}", who=character, looks=condition(sheet, key))
    )


def about(character: Character, full: Line, *cover: Span) -> Line:
    """A line of a character's numbers. Players read `cover` for a secret one, and nothing if hidden."""
    return full.secret(*(() if character.hidden else cover), when=character.secret)


def naming(character: Character, lines: Iterable[Line]) -> list[Line]:
    """Lines that players may not read at all while the character is hidden."""
    return [each.secret(when=character.hidden) for each in lines]


def modifiers(rules: Ruleset, amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{rules.label(key)} {signed(amount)}" for key, amount in sorted(amounts.items()))


def damage(rules: Ruleset, track: str, amount: int) -> str:
    return f"{amount} damage" if track == rules.health else f"{amount} {rules.short(track)} damage"


def rounds(count: int) -> str:
    return counted(count, "round")


def differences(before: Sheet, after: Sheet, keys: Iterable[str] | None = None) -> list[tuple[Span, ...]]:
    """`Armor 12 → 13` for each of these stats that moved; by default, for each on the sheet."""
    rules = after.ruleset
    shown = [key for key, stat in rules.declared.stats.items() if stat.shown or after.pinned(key)]
    moved: list[tuple[Span, ...]] = []
    for key in shown if keys is None else keys:
        old = value(before, key) if key in before.ruleset.stats and before.applies(key) else "none"
        new = value(after, key) if after.applies(key) else "none"
        if old != new:
            moved.append((f"{rules.label(key)} {old} → ", Strong(new)))
    return moved


def moves(character: Character, before: Sheet, after: Sheet) -> list[Line]:
    """One line, with a character's name and the first of its numbers that moved, if any did."""
    moved = differences(before, after)
    more = [(f"{len(moved) - _MOST_MOVES} more",)] if len(moved) > _MOST_MOVES else []
    said = line(*joined([(bold(named(character)),), *moved[:_MOST_MOVES], *more]))
    return [said.about(character)] if moved else []


def worsening(character: Character, before: Sheet, after: Sheet) -> str:
    """The end of a title, for a blow that fells or wounds: ` · Dying`."""
    felled = [state.label for state in _states(after) if state.down and state not in before.states()]
    worst = felled or [wound.kind for wound in in_order(character.wounds)[len(before.wounds) :]][::-1]
    return f" · {worst[0]}" if worst else ""


def whom(targets: list[Character]) -> tuple[Span, ...]:
    """For a title, which names the hidden only when the report is private."""
    return all_of([character for character in targets if not character.hidden] or targets, 3)


def report_on(
    targets: list[Character], title: str | Line, lines: Iterable[Line], tone: Tone = "good"
) -> Report:
    """In the open, unless players know of none of the targets."""
    return Report(title, tuple(lines), tone, private=all(character.hidden for character in targets)).settled()


def fault(character: Character, rule: str, error: RulesError) -> Line:
    """A formula that fails for one character holds up no one else."""
    brief = say("⚠ {rule} can't be worked out for {who}.", rule=rule, who=character)
    return line(*brief.spans, f" {error.message}").about(character, cover=brief)


def cautions(sheet: Sheet) -> list[Line]:
    return [line(f"⚠ {text}") for text in (*sheet.warnings(), *sheet.faults())]
