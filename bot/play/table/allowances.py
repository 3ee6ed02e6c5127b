"""How much work each kind of command may do. See `rules.effort`."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from rules import effort
from rules.effort import MILLISECOND

A = TypeVar("A")
T = TypeVar("T")


class Allowance(NamedTuple):
    milliseconds: int
    for_odds: int

    def holding(self, command: Callable[..., T], *args: object, **kwargs: object) -> Callable[[object], T]:
        """The command with its options, as work to do at a table within this allowance."""

        def work(table: object) -> T:
            with effort.limited(self.milliseconds * MILLISECOND, for_odds=self.for_odds * MILLISECOND):
                return command(table, *args, **kwargs)

        return work


def briefly(work: Callable[[A], T]) -> Callable[[A], T]:
    """The same work, which gives up with TakesLong before another table would notice the wait."""

    def brief_work(table: A) -> T:
        with effort.brief(_BRIEF):
            return work(table)

    return brief_work


_BRIEF = 8 * MILLISECOND
FOR_ACTING = Allowance(12, for_odds=20)
FOR_READING = Allowance(60, for_odds=20)
FOR_ODDS = Allowance(100, for_odds=500)
FOR_A_FILE = Allowance(1_000, for_odds=0)
#: Besides, in steps, for each character whose sheet the command reads.
FOR_EACH_CHARACTER = 5 * MILLISECOND
#: About what it takes to write a line or two about a character.
FOR_TELLING_OF_ONE = MILLISECOND // 10
