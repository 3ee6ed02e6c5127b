"""Inputs that are text or a die, in each place where a character is entered or read."""

from tests.scenes.files import characters, only_file
from tests.scenes.session import as_opened, has

GAME = b"""
name = "Words"
[inputs]
look = { text = true }
motto = { text = true, optional = true }
might = { default = "d6" }
"""
LOOK = 'Tall,  **grim**  (so "they" say), @everyone_1; might d4'
STORED = " ".join(LOOK.split())


async def begin(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    await table.gm("rules import", file=("words.toml", GAME))


async def send(person, form, words, stats):
    return await person.submit(form, as_opened(form) | {"Basics": words, "Stats": stats})


async def test_from_a_line_to_the_sheet_and_through_the_form(table):
    await begin(table)
    await table.ann("character create", name="Mira", stats="look: Tall, grim, might d8")
    sheet = await table.ann("sheet")
    assert has(sheet, "Look: Tall, grim", "Might d8")
    assert "Motto" not in sheet.text

    form = await table.ann("character edit")
    assert as_opened(form) == {"Name": "Mira", "Basics": "Look: Tall, grim", "Stats": "Might: d8"}
    assert has(await send(table.ann, form, f"Look: {LOOK}", "Might: d10"), "Might d8 → d10")
    sheet = await table.ann("sheet")
    assert has(sheet, STORED)
    assert not sheet.pinged

    form = await table.ann("character edit")
    assert has(await table.ann.submit(form, as_opened(form)), "unchanged")
    await send(table.ann, await table.ann("character edit"), "Look:\nmotto: Onward", "Might: d10")
    assert has(await table.ann("sheet"), "Look: none", "Motto: Onward")


async def test_files_keep_text_as_it_is(table):
    await begin(table)
    rows = 'name,look,motto,might\nMira,"Tall, Grim; =1+1",007,D8\nTor,=SUM(A1),3 (Or So),d12\n'
    await table.gm("character import", file=("party.csv", rows.encode()))
    stored = await characters(table)
    assert stored["Mira"]["inputs"] == {"look": "Tall, Grim; =1+1", "motto": "007", "might": "d8"}
    assert stored["Tor"]["inputs"] == {"look": "=SUM(A1)", "motto": "3 (Or So)", "might": "d12"}

    for format in ("csv", "json"):
        file = only_file(await table.gm("character export", character="Tor", format=format))
        await table.gm("character edit", character="Tor", stats="look: short, motto: no, might d4")
        await table.gm("character import", file=file, replace=True)
        assert (await characters(table))["Tor"]["inputs"] == stored["Tor"]["inputs"]
