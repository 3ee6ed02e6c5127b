"""All that is wrong with a file, told at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.errors import RulesError
from rules.text.spelling import counted

_MOST_TOLD = 20


class FileFaults:
    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, place: str, message: str) -> None:
        self._found.append(f"{place}: {message}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a mistake made inside the block, and carry on after it."""
        try:
            yield
        except RulesError as error:
            self.add(place, error.message)

    def __len__(self) -> int:
        return len(self._found)

    def __iter__(self) -> Iterator[str]:
        return iter(self._found[:_MOST_TOLD])

    def refusal(self, *advice: str) -> RulesError:
        untold = len(self) - _MOST_TOLD
        lines = [
            f"Nothing was imported: the file has {counted(len(self), 'fault')}.",
            *self,
            *([f"Mend these, and send it again to see the other {untold}."] if untold > 0 else []),
            *advice,
        ]
        return RulesError("\n".join(lines))

    def refuse_if_any(self) -> None:
        if self._found:
            raise self.refusal()
