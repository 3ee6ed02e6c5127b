"""The shapes of a campaign's stored state.

A field at its default is left out of the JSON, so a released default never changes. What a character has
several of is keyed by an id that sorts by age: undo then reaches one entry, and puts it back in its place.
"""

from collections.abc import Mapping
from typing import ClassVar, Literal, TypeAlias, TypeVar

from pydantic import BaseModel, Field

from rules.sheets.declaration import Value

T = TypeVar("T")

#: A place in the turn order; lower goes first. Empty is the top of a round.
Rank: TypeAlias = tuple[int, ...]


def in_order(entries: Mapping[str, T]) -> list[T]:
    return [entries[key] for key in sorted(entries)]


class Piece(BaseModel):
    kind: ClassVar[str]
    id: str = ""

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"


class Campaign(Piece):
    kind = "campaign"
    name: str
    gms: list[int]


class Rules(Piece):
    """A built-in game or an uploaded rulebook, and the house rules on top of it."""

    kind = "rules"
    game: str = ""
    rulebook: str = ""
    house: dict[str, Value] = Field(default_factory=dict)


class Seat(Piece):
    """A person's active character. Its id is theirs."""

    kind = "seat"
    character: str


class Weapon(BaseModel):
    name: str
    fields: dict[str, Value] = Field(default_factory=dict)


class Macro(BaseModel):
    name: str
    dice: str


class Wound(BaseModel):
    key: str
    name: str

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

    round: int
    rank: Rank


class Effect(BaseModel):
    name: str
    modifiers: dict[str, int] = Field(default_factory=dict)
    #: The rounds left when it was last outside a fight.
    rounds: int | None = None
    expiry: Expiry | None = None
    by: int | None = None


class Hindrance(BaseModel):
    """Dice off a character's attacks on one target, until the end of the first turn after `turn`."""

    name: str
    target: str
    dice: int
    turn: str = ""


class Character(Piece):
    kind = "character"
    name: str
    owner: int | None = None
    npc: bool = False
    hidden: bool = False
    shared: bool = False
    auto_defend: bool = False
    inputs: dict[str, Value] = Field(default_factory=dict)
    pins: dict[str, Value] = Field(default_factory=dict)
    lost: dict[str, int] = Field(default_factory=dict)
    weapons: dict[str, Weapon] = Field(default_factory=dict)
    last_weapon: str = ""
    macros: dict[str, Macro] = Field(default_factory=dict)
    effects: dict[str, Effect] = Field(default_factory=dict)
    wounds: dict[str, Wound] = Field(default_factory=dict)
    hindrances: dict[str, Hindrance] = Field(default_factory=dict)
    #: How many attacks it made, under the id of the latest turn in which it made any.
    attacks_made: dict[str, int] = Field(default_factory=dict)

    @property
    def secret(self) -> bool:
        """Whether its numbers are the GM's alone."""
        return self.npc and (self.hidden or not self.shared)


class Fighter(BaseModel):
    score: int
    tie: int
    joined: int
    #: The last round in which its turn came.
    acted: int = 0

    @property
    def rank(self) -> Rank:
        return -self.score, -self.tie, self.joined


class Fight(Piece):
    """Its id is that of its channel or thread."""

    kind = "fight"
    fighters: dict[str, Fighter] = Field(default_factory=dict)
    round: int = 1
    #: How far down the order this round has come.
    reached: Rank = ()
    #: Who has had this round's turn and left, and gets no second one by joining again.
    left: list[str] = Field(default_factory=list)
    acting: str = ""
    turn: str = ""


class PendingAttack(Piece):
    """A declared attack on one target. It is stored while it waits for the defender."""

    kind = "blow"
    attacker: str
    target: str
    channel: int
    weapon: Weapon
    against: str | None = None
    dice: int = 0
    bonus: int = 0
    distance: int = 0
    attacks_made: int = 0
    turn: str = ""
    hindrances: list[Hindrance] = Field(default_factory=list)
    #: False when the same attack has other targets.
    alone: bool = True


class PendingOffer(Piece):
    """A reaction's reward that waits for the defender to use it."""

    kind = "opening"
    name: str
    attacker: str
    defender: str
    amount: int
    turn: str = ""


class Board(Piece):
    """A live message. Its id is its channel's and what it shows, so a channel has one of each."""

    kind = "board"
    home: int
    channel: int
    shows: Literal["party", "fight"]
    message: int
    stat: str = ""


KINDS: dict[str, type[Piece]] = {
    kind.kind: kind for kind in (Campaign, Rules, Seat, Character, Fight, PendingAttack, PendingOffer, Board)
}
