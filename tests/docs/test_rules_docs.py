"""The manuals say what the rulesets do."""

import re

import pytest

from docs.generate_games import page
from rules import RulesError, load
from rules.loading import house, library, released
from rules.sheets.declaration import Declaration
from tests.harness.paths import ROOT
from tests.scenes.rules import character, result

DOCS = ROOT / "docs"
HOMEBREW = (DOCS / "homebrew.md").read_text(encoding="utf-8")
FORMAT = (DOCS / "ruleset-format.md").read_text(encoding="utf-8")
LUCK, CATS = re.findall(r"```toml\n(.*?)```", HOMEBREW, re.DOTALL)


@pytest.mark.parametrize("game", library.GAMES)
def test_a_games_page_is_current(game):
    written = (DOCS / "games" / f"{game}.md").read_text(encoding="utf-8")
    assert written == page(game), "Run python docs/generate_games.py"


def test_the_guides_house_rules():
    changes = re.findall(r"/rules set name: (.*?)  value: (.*)", HOMEBREW)
    rules = [(house.find(load("rise"), name), value) for name, value in changes]
    stored = tuple((rule.path, house.read_rule(load("rise"), rule, value)) for rule, value in rules)
    assert character(library.build(library.source_of("rise"), stored), "con 3")["hp"] == 26


def test_the_guides_extension():
    ruleset = library.build(LUCK)
    assert ruleset.summary() in HOMEBREW
    sheet = character(ruleset, "LCK 3, dex 1")
    assert (sheet["fortune"], sheet["reflex"]) == (5, 3)
    with pytest.raises(RulesError) as raised:
        library.build(LUCK.replace("2 + luck", "2 + lukc"))
    assert raised.value.message in HOMEBREW


def test_the_guides_new_game():
    ruleset = library.build(CATS)
    tom = character(ruleset, ruleset.declared.example)
    assert f"`{tom.explain('lives')}`" in HOMEBREW
    assert result(tom, tom, [8], "damage 2") == ("Hit", 2)


def test_the_reference_names_every_key():
    schema = Declaration.model_json_schema()
    keys = {key for model in (schema, *schema["$defs"].values()) for key in model["properties"]}
    keys |= {name.removeprefix("weapon_") for game in released.PROCEDURES for name in released.needs(game)}
    assert [key for key in keys if f"`{key}`" not in FORMAT] == []
