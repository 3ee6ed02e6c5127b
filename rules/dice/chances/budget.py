"""Each piece of work is priced before it is done, so that what is too costly is never started."""

from rules import effort
from rules.errors import RulesError


class TooCostly(RulesError):
    def __init__(self) -> None:
        super().__init__(
            "Exact odds for that would take too long. Try fewer dice, fewer sides or fewer modifiers."
        )


class Budget:
    """An allowance of work, in steps of about a tenth of a microsecond.

    Steps are counted rather than timed, so the same question is answered or refused on every machine.
    """

    def __init__(self, steps: int) -> None:
        self._left = float(steps)

    def spend(self, steps: float, bits: int = 0, by_bits: int = 0) -> None:
        """Pay for steps that each multiply a number of `bits` by one of `by_bits`."""
        price = steps * (1 + bits / 1000 + bits * by_bits / 60_000)
        self._left -= price
        if self._left < 0:
            raise TooCostly
        effort.spend(price)
