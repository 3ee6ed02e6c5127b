"""All that is wrong with a file or a ruleset, told at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from rules.errors import RulesError
from rules.text.spelling import counted, did_you_mean

MOST_FAULTS = 20


class Faults:
    def __init__(self) -> None:
        self._lines: dict[str, None] = {}
        #: Keys whose entries were left out for a fault of their own, so that using them is not another.
        self.excused: set[str] = set()

    def add(self, where: str, problem: str) -> None:
        self._lines[f"{where[:200]}: {problem}"] = None

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Note a mistake made inside the block, and carry on after it."""
        try:
            yield
        except RulesError as error:
            self.add(where, error.in_one_line)

    def suggest(self, text: str, names: Sequence[str]) -> str:
        """Only for the faults that will be shown, because it is slow."""
        return did_you_mean(text, names) if len(self) < MOST_FAULTS else ""

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[str]:
        """The faults that are shown."""
        return islice(self._lines, MOST_FAULTS)

    def error(self) -> RulesError:
        lines = list(self)
        if untold := len(self) - len(lines):
            lines.append(f"Mend these to see {counted(untold, 'more fault')}.")
        return RulesError("\n".join(lines))

    def refusal(self, *advice: str) -> RulesError:
        """The error for an import."""
        headline = f"Nothing was imported: the file has {counted(len(self), 'fault')}."
        return RulesError("\n".join([headline, self.error().message, *advice]))

    def refuse_if_any(self) -> None:
        if self:
            raise self.refusal()
