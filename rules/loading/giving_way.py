"""Where a built-in game has gained a name that a file already uses for something else, the file's wins.

The game's own entry moves to another key, and its formulas follow it there.
"""

import re

from rules.loading.document import Document, entries

_VALUE_SECTIONS = ("settings", "inputs", "stats", "combat")
#: Fields whose words are no names of stats.
_PROSE = {
    *("label", "short", "aliases", "note", "choices", "default", "group", "otherwise", "reminder", "reads"),
    *("name", "about", "credit", "url", "example", "example_weapon", "left_to_the_table", "below_min"),
    *("test", "roll", "offer", "answers", "buttons", "source", "tags", "terms", "line"),
}
_TEMPLATES = ("text", "say")
#: Fields whose keys are stats or tracks.
_KEYED_BY_NAME = ("restores", "cost", "modifiers")


def give_way(game: Document, file: Document, first_names: frozenset[str] | None) -> Document:
    """The game, with no new name that clashes. One that it has always had is the file's to change."""
    for section in (*_VALUE_SECTIONS, "weapon", "tables"):
        for key, theirs in entries(file, section).items():
            name = f"weapon_{key}" if section == "weapon" else key
            is_new = first_names is not None and name not in first_names
            home = _home(game, section, key)
            if is_new and home and _clashes(section, theirs, home, game[home][key]):
                game = _moved(game, home, key)
    return game


def _home(game: Document, section: str, key: str) -> str | None:
    sharing = (*_VALUE_SECTIONS, "tracks") if section in _VALUE_SECTIONS else (section,)
    return next((each for each in sharing if key in entries(game, each)), None)


def _clashes(section: str, theirs: object, home: str, ours: Document) -> bool:
    if not isinstance(theirs, dict):
        return False
    if section != home and {section, home} != {"inputs", "stats"}:
        return True
    if section == "tables":
        return not entries(theirs, "rows").keys() <= ours["rows"].keys()
    if section == home and not theirs.keys() & {"default", "choices", "dice", "formula"}:
        return False
    if _is_worded(theirs) != _is_worded(ours):
        return True
    return "choices" in theirs and theirs["choices"] != ours.get("choices", [])


def _is_worded(entry: Document) -> bool:
    return isinstance(entry.get("default"), str) or "choices" in entry or "text" in entry or "lists" in entry


def _moved(game: Document, home: str, key: str) -> Document:
    new_key = f"game_{key}"[:40]
    prefix = "weapon_" if home == "weapon" else "(?:current_|pin_)?"
    ending = r"(?=\()" if home == "tables" else r"(?![\w(])"
    # Words in square brackets are a term's label.
    pattern = re.compile(rf"\[[^\]]*\]|(?<!\w)(?<!has\.)(?<![=!]= )({prefix}){key}{ending}")

    def in_formula(text: str) -> str:
        return pattern.sub(lambda found: found[0] if found[1] is None else found[1] + new_key, text)

    def rekeyed(by_key: Document) -> Document:
        return {new_key if each == key else each: value for each, value in by_key.items()}

    def renamed(value: object, field: str) -> object:
        if isinstance(value, dict):
            is_keyed = field == "weapon" if home == "weapon" else field in _KEYED_BY_NAME and home != "tables"
            inner = {name: renamed(each, name) for name, each in value.items()}
            return rekeyed(inner) if is_keyed else inner
        if isinstance(value, list):
            return [renamed(each, field) for each in value]
        if not isinstance(value, str) or field in _PROSE:
            return value
        if field in _TEMPLATES or "{" in value:
            return re.sub(r"\{[^{}:]+", lambda gap: in_formula(gap[0]), value)
        return in_formula(value)

    moved = {name: renamed(value, name) for name, value in game.items()}
    for section in (home, "tracks") if home in _VALUE_SECTIONS else (home,):
        moved[section] = rekeyed(entries(moved, section))
    if home == "inputs":
        entries(moved, home)[new_key]["optional"] = True
    return moved
