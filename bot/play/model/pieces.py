"""The shapes of a campaign's stored state. `fields` has the marks that they declare.

A field at its default is left out of the JSON, so a released default never changes. What a character has
several of is keyed by an id that sorts by age: undo then reaches one entry, and puts it back in its place.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from bot.play.model.fields import (
    LARGEST_NUMBER,
    MOST_KEPT,
    PERSON,
    Between,
    CharacterId,
    DiscordId,
    EntryId,
    HouseRule,
    Kept,
    Key,
    KeyedBy,
    Label,
    LocalId,
    Name,
    Number,
    OwnerId,
    PersonId,
    Picture,
    Quantity,
    Refers,
    Several,
    StatValue,
    Text,
)
from rules.shorthand.typed import LARGEST_MODIFIER

T = TypeVar("T")

#: A place in the turn order; lower goes first. Empty is the top of a round.
Rank: TypeAlias = tuple[Number, ...]
#: Who rolls initiative together: the NPCs of one kind, or all of one side.
Grouping: TypeAlias = Literal["kind", "side"]
Modifiers: TypeAlias = Annotated[
    dict[Key, Annotated[int, Between(-LARGEST_MODIFIER, LARGEST_MODIFIER)]], KeyedBy("modifiers")
]

#: The sides that a fight always has. Any other goes by the name that a GM gave it.
PARTY_SIDE, FOES = "party", "foes"

CHARACTERS = Several("character", "characters", 500, unique_names=True)
WEAPONS = Several("weapon", "weapons", 50, unique_names=True)
ABILITIES = Several("ability", "abilities", 200, unique_names=True)
COUNTERS = Several("counter", "counters", 200, unique_names=True)
ITEMS = Several("item", "items", 200, unique_names=True)
MACROS = Several("macro", "macros", 100, unique_names=True)
MONSTERS = Several("monster", "monsters", 2500, unique_names=True)
TROOPS = Several("kind of monster", "kinds of monster", 25)
EFFECTS = Several("effect", "effects", 50, unique_names=True)
TABLE_ROWS = Several("row", "rows", 1000)
WOUNDS = Several("wound", "wounds", MOST_KEPT)

#: What befalls a character in play. Anyone's action may bring it, and a copy starts without it.
SUFFERED = Kept(changed_by="anyone", copied=False)
#: What matters only in the fight at hand, and stays out of files.
PASSING = Kept(changed_by="anyone", exported=False, copied=False)
#: What saves a tap, and is no part of what an action did.
NOTED = Kept(undo="habit", changed_by="anyone", exported=False, copied=False)
#: How far each track is below where it starts. One that has gained is negative.
Losses: TypeAlias = Annotated[
    dict[Key, Annotated[Number, Kept(undo="difference")]], KeyedBy("tracks"), SUFFERED
]


def in_order(entries: Mapping[str, T]) -> list[T]:
    return [entries[key] for key in sorted(entries)]


class Piece(BaseModel):
    # The strings that pydantic would keep lie all over a crowd's memory, which then can't be given back.
    model_config = ConfigDict(cache_strings=False)

    kind: ClassVar[str]
    kept: ClassVar[Kept]
    #: The limits on a campaign's pieces of this kind.
    several: ClassVar[Several | None] = None
    #: Whether they are loaded only when they are asked for, so that thousands slow no other command.
    shelved: ClassVar[bool] = False
    id: Annotated[EntryId, Kept(exported=False)] = ""

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"

    def document(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class SolePiece(Piece):
    """A campaign has at most one of its kind, whose id is empty."""


class Campaign(SolePiece):
    kind = "campaign"
    kept = Kept(changed_by="manager")
    name: Name
    gms: list[PersonId] = Field(default_factory=list)


class Rules(SolePiece):
    """A built-in game or an uploaded rulebook, and the house rules on top of it."""

    kind = "rules"
    kept = Kept(changed_by="gm")
    game: Annotated[Key, Kept(file_key="ruleset")] = ""
    #: The digest of its text, which is stored apart.
    rulebook: Annotated[LocalId, Kept(exported=False)] = ""
    house: Annotated[dict[Text, HouseRule], Kept(file_key="house_rules")] = Field(default_factory=dict)


class Seat(Piece):
    """A person's active character. Its id is theirs."""

    kind = "seat"
    kept = Kept(undo="habit", changed_by="anyone", file_key="playing")
    several = Several("player", "players", MOST_KEPT)
    id: Annotated[str, Refers(PERSON, owns=True), Kept(exported=False)] = ""
    character: CharacterId


class Weapon(BaseModel):
    name: Name
    fields: Annotated[dict[Key, StatValue], KeyedBy("weapon")] = Field(default_factory=dict)
    #: Its types of damage, in a game that has no field for one.
    types: list[Key] = Field(default_factory=list)
    #: What each shot takes, by a track's key or the name of a counter or an item.
    ammunition: dict[Text, Quantity] = Field(default_factory=dict)


class Ability(BaseModel):
    name: Name
    #: As it was typed. It is read at each use, so it follows the rules as they then are.
    line: Text = ""
    #: For one that the game declares.
    key: Key = ""
    #: The counters and items that its dice may name.
    counts: list[Name] = Field(default_factory=list)


class Counter(BaseModel):
    name: Name
    count: Annotated[Quantity, Kept(undo="difference", file_key="value")] = 0
    max: Quantity | None = None
    #: A rest's key, `any` or `fight`.
    reset: Key = ""
    #: Where a reset puts it, if not at its maximum.
    reset_to: Quantity | None = None

    @property
    def goes_back_to(self) -> int:
        return (self.max or 0) if self.reset_to is None else self.reset_to


class Item(BaseModel):
    name: Name
    count: Annotated[Quantity, Kept(undo="difference")] = 1
    #: Its modifiers as they were typed, which follow the rules as an ability's line does.
    line: Text = ""
    equipped: bool = True

    @property
    def is_at_work(self) -> bool:
        """Whether its modifiers apply, which they do once however many there are."""
        return bool(self.line) and self.equipped and self.count > 0


Counters: TypeAlias = Annotated[dict[EntryId, Counter], COUNTERS]
Items: TypeAlias = Annotated[dict[EntryId, Item], ITEMS]


class Macro(BaseModel):
    name: Name
    dice: Text


class Wound(BaseModel):
    key: Key
    #: `Vital wound: Dying`.
    name: Label
    #: `Vital wound`, which a list of wounds says only once.
    kind: Label = ""

    @property
    def detail(self) -> str:
        return self.name.removeprefix(f"{self.kind}: ")


class Expiry(BaseModel):
    """A point in a fight. Unlike a countdown, it can't tick twice when the order changes."""

    round: Number
    rank: Rank


class Effect(BaseModel):
    name: Name
    modifiers: Modifiers = Field(default_factory=dict)
    #: Modifiers that are dice.
    dice: Annotated[dict[Key, Text], KeyedBy("modifiers")] = Field(default_factory=dict)
    #: The one character that it counts against, if it doesn't count against all.
    against: Annotated[str, Refers("character", owns=True)] = ""
    #: Whoever gave it, where its condition minds that.
    source: CharacterId = ""
    #: The game's condition that it is, what that reads as `amount`, and how many times over it is held.
    condition: Key = ""
    amount: Number = 0
    stacks: Annotated[int, Between(1, 50)] = 1
    #: Dice for the start of each turn, and the type of the harm.
    harm: Text = ""
    healing: Text = ""
    type: Key = ""
    #: Health that is lost first.
    temporary: Annotated[int, Between(0, LARGEST_NUMBER)] = 0

    # It ends with the first of these to come.
    #: The rounds left when it was last outside a fight.
    rounds: Annotated[int, Between(1, 1000)] | None = None
    expiry: Annotated[Expiry | None, PASSING] = None
    #: An edge of the next turn of `whose`, or else of its bearer. The turn that it began in isn't that.
    turn: Literal["start", "end"] | None = None
    whose: CharacterId = ""
    since: Annotated[LocalId, PASSING] = ""
    #: A roll that its bearer makes as each of its turns ends.
    save: Key = ""
    difficulty: Number | None = None
    once: bool = False
    until_fight_ends: bool = False
    rest: Key = ""

    by: PersonId | None = None

    @property
    def is_bare(self) -> bool:
        """Whether it does nothing, but remind."""
        return not (
            self.modifiers or self.dice or self.condition or self.harm or self.healing or self.temporary
        )


class Character(Piece):
    kind = "character"
    kept = Kept(changed_by="owner", file_key="characters")
    several = CHARACTERS
    name: Name
    owner: OwnerId | None = None
    npc: bool = False
    hidden: Annotated[bool, Kept(undo="habit")] = False
    shared: bool = False
    auto_defend: bool = False
    inputs: Annotated[dict[Key, StatValue], KeyedBy("inputs")] = Field(default_factory=dict)
    pins: Annotated[dict[Key, StatValue], KeyedBy("stats")] = Field(default_factory=dict)
    lost: Losses = Field(default_factory=dict)
    weapons: Annotated[dict[EntryId, Weapon], WEAPONS] = Field(default_factory=dict)
    last_weapon: Annotated[Text, Kept(undo="habit")] = ""
    #: Its last attack, for the button that repeats it. The ability is empty where that was a weapon's.
    last_ability: Annotated[Text, NOTED] = ""
    last_targets: Annotated[list[CharacterId], NOTED] = Field(default_factory=list)
    last_distance: Annotated[Number, NOTED] = 0
    macros: Annotated[dict[EntryId, Macro], MACROS] = Field(default_factory=dict)
    effects: Annotated[dict[EntryId, Effect], EFFECTS, SUFFERED] = Field(default_factory=dict)
    wounds: Annotated[dict[EntryId, Wound], WOUNDS, SUFFERED] = Field(default_factory=dict)
    abilities: Annotated[dict[EntryId, Ability], ABILITIES] = Field(default_factory=dict)
    counters: Counters = Field(default_factory=dict)
    items: Items = Field(default_factory=dict)
    description: Text = ""
    notes: Text = ""
    #: How often it has used each ability that has only so many uses, by the ability's name in lower case.
    used: Annotated[dict[Text, Number], SUFFERED] = Field(default_factory=dict)
    #: For a copy of a monster, the id of the fight whose end clears it away.
    made_for: Annotated[LocalId, PASSING] = ""
    #: Its latest rolls that have had a second chance.
    retried: Annotated[list[LocalId], PASSING] = Field(default_factory=list)
    #: How many attacks it made, under the id of the latest turn in which it made any.
    attacks_made: Annotated[dict[LocalId, Annotated[Number, Kept(undo="habit")]], PASSING] = Field(
        default_factory=dict
    )
    #: Where armour counts once a turn: what it dealt before any reduction, by a turn's id and a target's.
    damage_dealt: Annotated[dict[LocalId, Number], PASSING] = Field(default_factory=dict)

    @property
    def secret(self) -> bool:
        """Whether its numbers are the GM's alone."""
        return self.npc and (self.hidden or not self.shared)

    @property
    def usual_side(self) -> str:
        return FOES if self.npc else PARTY_SIDE


@dataclass(frozen=True, slots=True)
class NameTag:
    """As much of a character as it takes to pick it out of a crowd, which is far less to read."""

    id: str
    name: str
    owner: int | None = None
    npc: bool = False
    hidden: bool = False
    shared: bool = False

    @classmethod
    def of(cls, character: Character) -> "NameTag":
        standing = character.npc, character.hidden, character.shared
        return cls(character.id, character.name, character.owner, *standing)

    @property
    def secret(self) -> bool:
        return self.npc and (self.hidden or not self.shared)

    @property
    def usual_side(self) -> str:
        return FOES if self.npc else PARTY_SIDE


class Portrait(Piece):
    """Its id is its character's."""

    kind = "portrait"
    kept = Kept(changed_by="owner", file_key="portraits")
    several = Several("portrait", "portraits", 200)
    shelved = True
    id: Annotated[str, Refers("character", owns=True), Kept(exported=False)] = ""
    picture: Picture


class Monster(Piece):
    """An entry of the bestiary. A copy of it has each field that a character has under the same name."""

    kind = "monster"
    kept = Kept(changed_by="gm", file_key="bestiary")
    several = MONSTERS
    shelved = True
    name: Name
    #: Dice for its health, which are rolled for each copy.
    hp: Text = ""
    shared: bool = False
    inputs: Annotated[dict[Key, StatValue], KeyedBy("inputs")] = Field(default_factory=dict)
    pins: Annotated[dict[Key, StatValue], KeyedBy("stats")] = Field(default_factory=dict)
    weapons: Annotated[dict[EntryId, Weapon], WEAPONS] = Field(default_factory=dict)
    macros: Annotated[dict[EntryId, Macro], MACROS] = Field(default_factory=dict)
    abilities: Annotated[dict[EntryId, Ability], ABILITIES] = Field(default_factory=dict)
    counters: Counters = Field(default_factory=dict)
    items: Items = Field(default_factory=dict)
    description: Text = ""
    notes: Text = ""


class Troop(BaseModel):
    """So many of one monster. It goes by name, since it may be the game's, or be replaced by an import."""

    name: Name
    #: A number, or dice.
    count: Text = "1"


class Encounter(Piece):
    kind = "encounter"
    kept = Kept(changed_by="gm", file_key="encounters")
    several = Several("encounter", "encounters", 500, unique_names=True)
    shelved = True
    name: Name
    monsters: Annotated[list[Troop], TROOPS]
    allies: Annotated[list[Troop], TROOPS] = Field(default_factory=list)
    grouping: Grouping | None = None


class Party(SolePiece):
    """What belongs to all the players' characters together."""

    kind = "party"
    kept = Kept(changed_by="anyone")

    lost: Annotated[Losses, Kept(file_key="party_lost")] = Field(default_factory=dict)
    counters: Annotated[Counters, Kept(file_key="party_counters")] = Field(default_factory=dict)
    items: Annotated[Items, Kept(file_key="party_items")] = Field(default_factory=dict)


class JustMade(Piece):
    """The NPCs that a GM has just made, and is likely to go on with. Its id is the GM's."""

    kind = "just_made"
    kept = Kept(undo="habit", changed_by="anyone", exported=False)

    id: Annotated[str, Refers(PERSON, owns=True), Kept(exported=False)] = ""
    characters: list[CharacterId] = Field(default_factory=list)
    #: In seconds since 1970.
    at: Number = 0


class FormDraft(Piece):
    """What someone's latest refused form held. Its id is theirs."""

    kind = "draft"
    kept = NOTED
    shelved = True

    id: Annotated[str, Refers(PERSON, owns=True), Kept(exported=False)] = ""
    #: The interaction that sent it, and its reference.
    sent_in: LocalId
    form: LocalId
    filled: dict[LocalId, Text] = Field(default_factory=dict)


class SharedMacro(Piece):
    """A macro that everyone in the campaign may roll."""

    kind = "macro"
    kept = Kept(changed_by="owner", file_key="macros")
    several = MACROS
    name: Name
    dice: Text
    owner: OwnerId


class Fighter(BaseModel):
    score: Number
    tie: Number
    joined: Number
    #: The last round in which its turn came.
    acted: Number = 0
    #: Empty for its usual one.
    side: Label = ""
    #: Where a delay has put it, in place of its own rank.
    place: Rank = ()
    #: The turn that it has put off, and has yet to take.
    delayed: LocalId = ""

    @property
    def rank(self) -> Rank:
        """NPCs of the very same rank share a turn."""
        return self.place or (-self.score, -self.tie, self.joined)

    @property
    def initiative(self) -> int:
        return -self.rank[0]


class Fight(Piece):
    """Its id is that of its channel or thread."""

    kind = "fight"
    # Every part of a fight depends on the others, so it changes as a whole.
    kept = Kept(undo="value", changed_by="anyone", made_by="gm", exported=False)
    fighters: dict[CharacterId, Fighter] = Field(default_factory=dict)
    round: Number = 1
    #: How far down the order this round has come.
    reached: Rank = ()
    #: Who has had this round's turn and left, and gets no second one by joining again.
    left: list[CharacterId] = Field(default_factory=list)
    acting: CharacterId = ""
    #: The NPCs that share its turn.
    acting_with: list[CharacterId] = Field(default_factory=list)
    turn: LocalId = ""
    grouping: Grouping | None = None

    def side_of(self, character: Character | NameTag) -> str:
        fighter = self.fighters.get(character.id)
        return (fighter and fighter.side) or character.usual_side

    def group_of(self, character: Character | NameTag) -> str:
        """The word that names it as a target, together with the rest of its side."""
        side = self.side_of(character)
        return "allies" if side == PARTY_SIDE and character.npc else side


class PendingAttack(Piece):
    """A declared attack on one target. It is stored while it waits for the defender."""

    kind = "blow"
    kept = PASSING
    attacker: CharacterId
    target: CharacterId
    channel: DiscordId
    weapon: Weapon
    against: Key | None = None
    dice: Number = 0
    bonus: Number = 0
    distance: Number = 0
    attacks_made: Number = 0
    turn: LocalId = ""
    ability: Ability | None = None
    #: False when the same attack has other targets.
    alone: bool = True


class PendingOffer(Piece):
    """A button that a consequence left, which waits for its owner to press it."""

    kind = "opening"
    kept = PASSING

    name: Label
    #: Its key in the ruleset.
    offer: Key = ""
    owner: CharacterId
    other: Annotated[str, Refers("character", owns=True)] = ""
    amount: Number
    turn: LocalId = ""


class CallAnswer(BaseModel):
    #: The interaction whose report tells of it.
    action: LocalId
    #: None when there was nothing to beat.
    succeeded: bool | None = None


class RollCall(Piece):
    """A GM's call for a roll, and who has answered it."""

    kind = "call"
    kept = Kept(changed_by="anyone", made_by="gm", exported=False)
    #: The interaction that made it, where, and when, in seconds since 1970.
    action: LocalId
    channel: DiscordId
    at: Number
    roll: Key
    label: Label
    versus: Number | None = None
    #: Whether `versus` is the GM's alone.
    secret: bool = False
    dice: Number = 0
    bonus: Number = 0
    characters: list[CharacterId] = Field(default_factory=list)
    answers: dict[CharacterId, CallAnswer] = Field(default_factory=dict)


class JournalNote(Piece):
    kind = "note"
    kept = Kept(changed_by="owner", file_key="notes")
    several = Several("note", "notes", 2000)
    shelved = True
    text: Label
    #: Whether it is the GM's alone.
    secret: bool = False
    author: OwnerId
    #: In seconds since 1970.
    at: Annotated[int, Between(0, 10**11)] = 0


MOST_WEIGHT = 10**9


class TableRow(BaseModel):
    text: Label
    #: How many of the table's rolls give it.
    weight: Annotated[int, Between(1, MOST_WEIGHT)] = 1


class RandomTable(Piece):
    """Its rows take the rolls from `first` up, in order."""

    kind = "table"
    kept = Kept(changed_by="gm", file_key="tables")
    several = Several("table", "tables", 200, unique_names=True)
    shelved = True
    secret: ClassVar[bool] = False
    name: Name
    rows: Annotated[list[TableRow], TABLE_ROWS]
    #: With none, one die has a side for each roll that the rows take.
    dice: Text = ""
    first: Number = 1


class SecretTable(RandomTable):
    """The GM's alone. As a kind of its own, it is told from the others without loading any."""

    kind = "secret_table"
    kept = Kept(changed_by="gm", file_key="secret_tables")
    several = Several("secret table", "secret tables", 200, unique_names=True)
    secret = True


class Board(Piece):
    """A live message. Its id is its channel's and what it shows, so a channel has one of each."""

    kind = "board"
    kept = PASSING
    home: DiscordId
    channel: DiscordId
    shows: Literal["party", "fight"]
    message: DiscordId
    stat: Text = ""


KINDS: dict[str, type[Piece]] = {
    kind.kind: kind
    for kind in (
        Campaign,
        Rules,
        Seat,
        Character,
        Portrait,
        Monster,
        Encounter,
        Party,
        JustMade,
        FormDraft,
        SharedMacro,
        Fight,
        PendingAttack,
        PendingOffer,
        RollCall,
        JournalNote,
        RandomTable,
        SecretTable,
        Board,
    )
}


def kind_of(key: str) -> type[Piece]:
    return KINDS[key.partition(":")[0]]
