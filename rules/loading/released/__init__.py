"""The short forms of the first release: `procedure`, `reward` and `returns_to_zero`.

Each is spelt out here as the data that it stands for, so that nothing else needs to know of them.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from importlib.resources import files

from rules.loading.document import Document, entries, parse
from rules.sheets.paths import Place

PROCEDURES = ("rise", "d6pool", "breakrpg", "stormchaser", "kingdoms")
VALUE_SECTIONS = ("settings", "inputs", "stats", "combat")
_WORD = re.compile(r"\[[^\]]*\]|([a-z_][a-z0-9_]*)(\()?")


@cache
def _data(name: str) -> Document:
    return parse(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def is_later(game: str, section: str, key: str) -> bool:
    """Whether a game had no such entry when it was first released, so that a file may use the key."""
    if game not in PROCEDURES:
        return False
    if section in (*VALUE_SECTIONS, "tables", "weapon"):
        return (f"weapon_{key}" if section == "weapon" else key) not in _data(game)["names"]
    return section == "conditions" or key not in _data(game)["entries"].get(section, [key])


def needs(procedure: str) -> list[str]:
    return list(_data(procedure)["needs"])


def lend(document: Document, procedure: str, *, replacing: bool = False) -> set[Place]:
    """Give a document a procedure's ways of rolling, and whatever they read that it lacks.

    The places are those of the entries that were lent.
    """
    lender = deepcopy(_data(procedure))
    own_tests = entries(document, "tests")
    document["tests"] = own_tests | lender["tests"] if replacing else lender["tests"] | own_tests
    for part in ("attack", "harm"):
        own = {} if replacing else document.get(part, {})
        document[part] = lender.get(part, {}) | own if isinstance(own, dict) else own
    lent: set[Place] = {("tests", key) for key in lender["tests"] if replacing or key not in own_tests}
    waiting = [_home(lender, name) for name in lender["needs"]]
    while waiting:
        home = waiting.pop(0)
        if home is None or not isinstance(document.get(home[0], {}), dict):
            continue
        section, key = home
        entry, own = lender[section][key], entries(document, section).get(key)
        if isinstance(own, dict) and section in ("settings", "weapon"):
            kept = {name: value for name, value in entry.items() if name not in ("source", "note")}
            document[section][key] = kept | own
        elif own is None and not _has_value(document, section, key):
            document.setdefault(section, {})[key] = entry
            lent.add(home)
            waiting += _reads(lender, entry)
    return lent


def _has_value(document: Document, section: str, key: str) -> bool:
    """A sheet's own input or stat serves as well as a setting or a combat formula of that name."""
    return section in VALUE_SECTIONS and any(key in entries(document, other) for other in VALUE_SECTIONS)


def _home(lender: Document, name: str) -> Place | None:
    """Where a name is declared, if it is something that a game lends: never part of a character's sheet."""
    places = [("settings", name), ("combat", name)]
    if name.startswith("weapon_"):
        places.append(("weapon", name.removeprefix("weapon_")))
    return next((place for place in places if place[1] in entries(lender, place[0])), None)


def _reads(lender: Document, entry: Document) -> Iterator[Place | None]:
    for formula in (entry.get("formula", ""), *entry.get("rows", {}).values()):
        for name, called in _WORD.findall(str(formula)):
            if called:
                yield ("tables", name) if name in entries(lender, "tables") else None
            elif name:
                yield _home(lender, name)


def spelt_out(document: Document) -> Document:
    """The same rules with no `reward` or `returns_to_zero` left to read."""
    document = dict(document)
    for section in ("defences", "reactions"):
        for key, guard in entries(document, section).items():
            if isinstance(guard, dict) and str(guard.get("reward")) in _data("rewards")["reactions"]:
                document[section] = document[section] | {key: guard | _reward(document, guard)}
    for key, track in entries(document, "tracks").items():
        if isinstance(track, dict) and "returns_to_zero" in track:
            document["tracks"] = document["tracks"] | {key: track | _return_to_zero(key, track)}
    return document


def _reward(document: Document, guard: Document) -> Document:
    rewards, reward = deepcopy(_data("rewards")), guard["reward"]
    spelt: Document = rewards["reactions"][reward]
    if reward == "riposte" and "riposte_resisted" not in entries(document, "settings"):
        spelt["then"][0]["direct"] = True
    if reward == "recover":
        spent = [key for key, each in entries(document, "tracks").items() if _is_spent(each)]
        spelt["then"][0] |= {"track": spent[0]} if spent else {}
    if reward == "taunt":
        spelt["then"] += [{"say": re.sub("[{}]", "", str(guard["note"]))}] if guard.get("note") else []
        document["conditions"] = rewards["conditions"] | entries(document, "conditions")
    if reward in rewards["offers"]:
        document["offers"] = {reward: rewards["offers"][reward]} | entries(document, "offers")
    return spelt


def _is_spent(track: object) -> bool:
    return isinstance(track, dict) and bool(track.get("spend"))


def _return_to_zero(key: str, track: Document) -> Document:
    if not track["returns_to_zero"]:
        return {"heals_from_zero": False, "on_settle": []}
    fallen = f"{{self.name}} had fallen to {{current_{key}}}, which resets to 0"
    reset = [
        {"when": "in_fight", "say": f"{fallen} when a round ends."},
        {"when": "not in_fight", "say": f"{fallen} outside a fight."},
        {"change": key, "to": 0, "say": ""},
    ]
    return {"heals_from_zero": True, "on_settle": [{"when": f"current_{key} < 0", "then": reset}]}
