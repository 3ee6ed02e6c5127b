"""The stats that typed dice may name, as in `1d20+str`."""

import re

from bot.play.table.table import Table
from rules.errors import RulesError

#: Where a roll may name a stat of several words. Only a game can say where that name ends.
WORDS_AS_A_TERM = re.compile(r"((?:^|[-+*/(,−–×÷]) *)([a-z]+(?: +[a-z]+)+)\b", re.IGNORECASE)
_LONGEST_STAT = 6  # in words


class SheetStats:
    """Gives a roll the stats that it names, from one character, and remembers having done so."""

    def __init__(self, table: Table, name: str | None) -> None:
        self._table = table
        self.character = table.chosen(name)
        self.used: dict[str, int] = {}

    @property
    def secret(self) -> bool:
        return bool(self.used and self.character and self.character.secret)

    def joined(self, text: str) -> str:
        """Make one word of a stat that is several. Otherwise `1d20+str mod` adds all of str, labelled mod."""

        def join(match: re.Match[str]) -> str:
            words = match[2].split()
            sizes = range(min(len(words), _LONGEST_STAT), 1, -1)
            size = next((n for n in sizes if self._table.rules.stat_names.get(" ".join(words[:n]))), 0)
            return match[1] + " ".join(["_".join(words[:size]), *words[size:]]) if size else match[0]

        return WORDS_AS_A_TERM.sub(join, text)

    def __call__(self, name: str) -> int:
        if self.character is None:
            raise RulesError(
                f"“{name}” isn't dice, and you have no character here to have it as a stat. "
                "Use a number in its place, or choose a character with /character use."
            )
        stats = self._table.rules.stat_names
        if (key := stats.get(name)) is None:
            raise stats.unknown(name)
        self._table.concerns(self.character)
        self.used[name] = self._table.sheet(self.character).number(key)
        return self.used[name]
