"""The shapes of a campaign's stored state. `fields` has the marks that they declare.

A field at its default is left out of the JSON, so a released default never changes. What a character has
several of is keyed by an id that sorts by age: undo then reaches one entry, and puts it back in its place.
"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeAlias, TypeVar

from pydantic import BaseModel, Field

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
    Refers,
    Several,
    StatValue,
    Text,
)
from rules.shorthand.typed import LARGEST_MODIFIER

T = TypeVar("T")

#: A place in the turn order; lower goes first. Empty is the top of a round.
Rank: TypeAlias = tuple[Number, ...]
Modifiers: TypeAlias = Annotated[
    dict[Key, Annotated[int, Between(-LARGEST_MODIFIER, LARGEST_MODIFIER)]], KeyedBy("modifiers")
]

CHARACTERS = Several("character", "characters", 500, unique_names=True)
WEAPONS = Several("weapon", "weapons", 50, unique_names=True)
MACROS = Several("macro", "macros", 100, unique_names=True)
EFFECTS = Several("effect", "effects", 50, unique_names=True)
WOUNDS = Several("wound", "wounds", MOST_KEPT)

#: What befalls a character in play. Anyone's action may bring it, and a copy starts without it.
SUFFERED = Kept(changed_by="anyone", copied=False)
#: What matters only in the fight at hand, and stays out of files.
PASSING = Kept(changed_by="anyone", exported=False, copied=False)


def in_order(entries: Mapping[str, T]) -> list[T]:
    return [entries[key] for key in sorted(entries)]


class Piece(BaseModel):
    kind: ClassVar[str]
    kept: ClassVar[Kept]
    #: The limits on a campaign's pieces of this kind.
    several: ClassVar[Several | None] = None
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


class Macro(BaseModel):
    name: Name
    dice: Text


class Wound(BaseModel):
    key: Key
    name: Label

    @property
    def kind(self) -> str:
        """`Vital wound`, of `Vital wound: Dying`. A list of wounds says it only once."""
        return self.name.removesuffix(f": {self.detail}")

    @property
    def detail(self) -> str:
        kind, _, detail = self.name.partition(": ")
        return detail if detail and "(" not in kind else self.name


class Expiry(BaseModel):
    """A point in a fight. Unlike a countdown, it can't tick twice when the order changes."""

    round: Number
    rank: Rank


class Effect(BaseModel):
    name: Name
    modifiers: Modifiers = Field(default_factory=dict)
    #: The rounds left when it was last outside a fight.
    rounds: Annotated[int, Between(1, 1000)] | None = None
    expiry: Annotated[Expiry | None, PASSING] = None
    by: PersonId | None = None


class Hindrance(BaseModel):
    """Dice off a character's attacks on one target, until the end of the first turn after `turn`."""

    name: Label
    target: CharacterId
    dice: Number
    turn: Annotated[LocalId, PASSING] = ""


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
    #: How far each track is below its maximum.
    lost: Annotated[
        dict[Key, Annotated[int, Between(0, LARGEST_NUMBER), Kept(undo="difference")]],
        KeyedBy("tracks"),
        SUFFERED,
    ] = Field(default_factory=dict)
    weapons: Annotated[dict[EntryId, Weapon], WEAPONS] = Field(default_factory=dict)
    last_weapon: Annotated[Text, Kept(undo="habit")] = ""
    macros: Annotated[dict[EntryId, Macro], MACROS] = Field(default_factory=dict)
    effects: Annotated[dict[EntryId, Effect], EFFECTS, SUFFERED] = Field(default_factory=dict)
    wounds: Annotated[dict[EntryId, Wound], WOUNDS, SUFFERED] = Field(default_factory=dict)
    hindrances: Annotated[dict[CharacterId, Hindrance], SUFFERED] = Field(default_factory=dict)
    #: How many attacks it made, under the id of the latest turn in which it made any.
    attacks_made: Annotated[dict[LocalId, Annotated[Number, Kept(undo="habit")]], PASSING] = Field(
        default_factory=dict
    )

    @property
    def secret(self) -> bool:
        """Whether its numbers are the GM's alone."""
        return self.npc and (self.hidden or not self.shared)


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

    @property
    def rank(self) -> Rank:
        return -self.score, -self.tie, self.joined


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
    turn: LocalId = ""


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
    hindrances: list[Hindrance] = Field(default_factory=list)
    #: False when the same attack has other targets.
    alone: bool = True


class PendingOffer(Piece):
    """A reaction's reward that waits for the defender to use it."""

    kind = "opening"
    kept = PASSING
    name: Label
    attacker: CharacterId
    defender: CharacterId
    amount: Number
    turn: LocalId = ""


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
    for kind in (Campaign, Rules, Seat, Character, SharedMacro, Fight, PendingAttack, PendingOffer, Board)
}


def kind_of(key: str) -> type[Piece]:
    return KINDS[key.partition(":")[0]]
