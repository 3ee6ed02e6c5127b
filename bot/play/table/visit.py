"""One person's command or press: who, where, and the dice that it may roll."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from datetime import datetime

from bot.play.reports.secrets import Secrets
from bot.storage.database import Database
from rules.dice import Die
from rules.errors import OpenError

MOST_DICE = 10_000


class CountingDie:
    """A die that keeps count of its faces, by its number of sides."""

    def __init__(self, die: Die) -> None:
        self._die = die
        #: The sides and the face of each.
        self.in_order: list[tuple[int, int]] = []
        self.faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._to_repeat: deque[int] = deque()

    def rewind(self) -> None:
        """The work starts again, and is to roll what it has rolled so far."""
        self._to_repeat.extendleft(face for _, face in reversed(self.in_order))
        self.in_order.clear()
        self.faces.clear()

    def __call__(self, sides: int) -> int:
        face = self.unseen(sides)
        self.faces[sides][face] += 1
        return face

    def unseen(self, sides: int) -> int:
        """A die behind the screen, which the count of faces would give away."""
        if len(self.in_order) >= MOST_DICE:
            raise OpenError(
                f"That is past the limit of {MOST_DICE:,} dice in one command. Name fewer characters."
            )
        face = self._to_repeat.popleft() if self._to_repeat else self._die(sides)
        self.in_order.append((sides, face))
        return face


@dataclass(frozen=True)
class Visit:
    database: Database
    die: CountingDie
    #: The interaction's, which also names its event and whatever it creates.
    id: int
    at: datetime
    user_id: int
    guild_id: int | None
    channel_id: int
    #: A thread's parent, whose campaign it shares unless it has its own. Elsewhere, the channel itself.
    home_id: int
    manages_server: bool = False
    #: False in direct messages, and in a server where only the visitor has installed the app.
    installed_here: bool = True
    #: A forum's post is the one kind of thread that can have a campaign of its own.
    in_forum: bool = False
    secrets: Secrets = field(default_factory=Secrets)
