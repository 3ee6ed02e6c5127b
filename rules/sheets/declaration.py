"""The shape of a ruleset's TOML file. docs/ruleset-format.md is its manual."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    StringConstraints,
    model_validator,
)

from rules.text.spelling import words

MOST_STATS = 500
#: The roll that a game with a `deflect` reward declares.
DEFLECTED = "deflect_damage"

Value: TypeAlias = StrictBool | StrictInt | StrictStr
Source: TypeAlias = Literal["page", "book", "ruling", "table"]
Key = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
ChoiceKey = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_]{0,39}$")]
Label = Annotated[str, StringConstraints(max_length=64, strip_whitespace=True)]
Note = Annotated[str, StringConstraints(max_length=300)]
Amount = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


def _as_formula(value: object) -> object:
    return str(value).lower() if isinstance(value, int | float) else value


Formula = Annotated[str, BeforeValidator(_as_formula)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Entry(Frozen):
    """Anything with a name, and an account of where its rule comes from."""

    label: Annotated[Label, Field(min_length=1)] = ""
    short: Label = ""
    aliases: tuple[Label, ...] = Field((), max_length=12)
    source: Source = "table"
    note: Note = ""

    def names(self, key: str) -> tuple[str, ...]:
        return key, self.label, self.short, *self.aliases


class Input(Entry):
    """Something a person types: a character's input, a setting, or a weapon's field."""

    group: Label = "Basics"
    default: Value = 0
    min: Amount = 0
    max: Amount = 999
    choices: tuple[ChoiceKey, ...] = Field((), max_length=100)
    dice: Literal["any", "one"] | None = None
    #: Words that may be typed for a number, as in `light armor`.
    named: dict[ChoiceKey, Amount] = Field({}, max_length=25)

    def fits(self, value: object) -> bool:
        """Whether the value is of this kind. A number may be out of range: rules change under characters."""
        return value in self.choices if self.choices else type(value) is type(self.default)

    @model_validator(mode="after")
    def _default_is_legal(self) -> Self:
        if self.choices and self.default not in self.choices:
            raise ValueError(f"set default to one of its choices, such as {self.choices[0]}")
        if isinstance(self.default, str) and not (self.choices or self.dice):
            raise ValueError("a default in quotes needs a list of choices; write a number without quotes")
        if self.dice and not isinstance(self.default, str):
            raise ValueError('set default to dice in quotes, such as "1d6"')
        if type(self.default) is int and not self.min <= self.default <= self.max:
            raise ValueError(f"set default to a number from min {self.min} to max {self.max}")
        return self


class Stat(Entry):
    """A derived value. Effects come after the formula or pin, and `min` and `max` after them."""

    formula: Formula
    group: Label = "Stats"
    shown: bool = True
    #: Where the formula is just an input, a new player's character that gives this stat sets that input.
    sets_input: bool = False
    choices: tuple[ChoiceKey, ...] = Field((), max_length=100)
    min: Formula | None = None
    max: Formula | None = None
    below_min: Note = ""
    when: Formula = "true"
    otherwise: Note = ""


class LookupTable(Entry):
    #: Rows by choice, number or range, nested once for each further key. A row is a formula.
    rows: dict[str, Any]
    #: How a row reads in a working, with {} for its key.
    reads: Label = "{}"


class Spread(Entry):
    """A name that only effects use, for the stats that a modifier to it reaches."""

    reaches: tuple[Key, ...]


class Roll(Entry):
    """What /check rolls: the procedure's own roll with `dice` and `bonus`, or a `formula` with dice in it."""

    dice: Formula = "1"
    bonus: Formula = "0"
    formula: Formula | None = None
    ties: Formula = "0"
    damage: bool = False
    button: bool = True
    reminder: Note = ""
    when: Formula = "true"
    otherwise: Note = ""


class Defence(Entry):
    """What an attack meets. With `answers`, or in a game with no defences, it is a defender's reaction."""

    formula: Formula
    when: Formula = "true"
    track: Key | None = None
    answers: Key | None = None
    absorbs: bool = False
    reward: Literal["step", "taunt", "riposte", "deflect", "shove", "recover"] | None = None
    amount: Formula = "0"
    reach: Formula = "0"


class Track(Entry):
    """A pool that goes down and comes back. Its maximum is the stat with its key."""

    stops_at_zero: Formula = "true"
    returns_to_zero: bool = False
    spend: bool = False


class StateRule(Entry):
    when: Formula = "true"
    wound: Key | None = None
    down: bool = False


class WoundRule(Entry):
    at: Formula
    modifiers: dict[Key, Amount] = {}
    fatal: bool = False


class Rest(Entry):
    #: For each track, "all" or a formula.
    restores: dict[Key, Formula] = {}
    heals_wounds: Formula = "0"
    after_fight: bool = False


class DefaultAttack(Entry):
    weapon: dict[Key, Value] = {}


class Declaration(Frozen):
    format: Literal[1] = 1
    name: Annotated[Label, Field(min_length=1)]
    procedure: str
    credit: Note = ""
    url: Note = ""
    gm: Label = "GM"
    example: Note = ""
    example_weapon: Note = ""
    board: tuple[Key, ...] = Field((), max_length=8)
    left_to_the_table: tuple[Note, ...] = ()

    settings: dict[Key, Input] = {}
    inputs: dict[Key, Input] = {}
    tables: dict[Key, LookupTable] = {}
    stats: dict[Key, Stat] = {}
    modifiers: dict[Key, Spread] = {}
    rolls: dict[Key, Roll] = {}
    weapon: dict[Key, Input] = Field({}, max_length=25)
    attacks: dict[Key, DefaultAttack] = Field({}, max_length=25)
    combat: dict[Key, Stat] = Field({}, max_length=50)
    defences: dict[Key, Defence] = {}
    reactions: dict[Key, Defence] = Field({}, max_length=15)
    tracks: dict[Key, Track] = Field({}, max_length=8)
    states: dict[Key, StateRule] = Field({}, max_length=25)
    wounds: dict[Key, WoundRule] = {}
    rests: dict[Key, Rest] = {}

    @model_validator(mode="before")
    @classmethod
    def _name_entries(cls, data: dict[str, Any]) -> dict[str, Any]:
        """An entry with no label is named as the stat with its key is, or else by its key."""
        sections = {name: data[name] for name in SECTIONS if isinstance(data.get(name), dict)}
        stats = sections.get("inputs", {}) | sections.get("stats", {})

        def named(section: str, key: str, entry: object) -> object:
            if not isinstance(entry, dict):
                return entry
            names = {"label": words(key).capitalize()[:64] or "?"}
            if section in ("rolls", "defences", "reactions", "tracks") and isinstance(stats.get(key), dict):
                names |= {
                    name: stats[key][name] for name in ("label", "short", "aliases") if name in stats[key]
                }
            return names | entry

        return data | {
            section: {key: named(section, key, entry) for key, entry in entries.items()}
            for section, entries in sections.items()
        }


SECTIONS = tuple(name for name, field in Declaration.model_fields.items() if field.default == {})
