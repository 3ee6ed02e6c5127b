"""/macro delete, which must never take the wrong one."""

import pytest


@pytest.fixture
async def saved(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    await table.ann("character create", name="Dog", stats="level 1")
    await table.ann("macro save", name="Fire ball", dice="8d6")
    return table


async def test_with_a_character_only_its_own_are_searched(saved):
    for name in ("f", "Fire ball"):
        assert "Dog has no macro" in (await saved.ann("macro delete", name=name, character="Dog")).text
    await saved.ann("macro save", name="fetch", dice="d4", character="Dog")
    deleted = await saved.ann("macro delete", name="f", character="Dog")
    assert "fetch is deleted" in deleted.text
    assert "Undo" in deleted.buttons
    assert await saved.ann.complete("macro delete", "name") == ["Fire ball"]


async def test_a_persons_own_has_no_undo_and_so_needs_its_whole_name(saved):
    assert "whole name" in (await saved.ann("macro delete", name="fire")).text
    assert "Fire ball is deleted" in (await saved.ann("macro delete", name="FIREBALL")).text
