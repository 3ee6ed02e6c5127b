"""A list in which a character names rolls of its own, such as skills in a game that has no list of them."""

import re
from collections.abc import Mapping

from rules.errors import RulesError
from rules.sheets.ruleset import Ruleset
from rules.text.spelling import quoted

_LONGEST_NAME = 30


def read_list(ruleset: Ruleset, rolls: Mapping[str, str], text: str) -> list[tuple[str, str]]:
    """`riding dex, haggling (cha)` as each name and its roll. `rolls` has the roll for each stat."""
    found = []
    for part in filter(None, map(str.strip, text.split(","))):
        *name, last = re.findall(r"[\w'’-]+", part) or [""]
        stat = ruleset.stat_names.get(last) or ""
        if not name or stat not in rolls or len(" ".join(name)) > _LONGEST_NAME:
            raise RulesError(
                f"Write each as a name of up to {_LONGEST_NAME} letters and then its stat, as in "
                f"“riding {ruleset.short(next(iter(rolls))).lower()}”, not {quoted(part)}."
            )
        found.append((" ".join(name).capitalize(), rolls[stat]))
    return found
