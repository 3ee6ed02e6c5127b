"""/history."""

import re

from tests.scenes.session import begin, has, refused


async def test_history_pages_back_without_a_gap(table):
    await begin(table)
    for number in range(14):
        table.dice(1)
        await table.ann("roll", dice="d6", label=f"try {number}")
    pages = [await table.bob("history")]
    assert pages[0].private
    table.dice(1)
    await table.ann("roll", dice="d6", label="try 14")
    await table.restart()
    while "Older" in pages[-1].buttons:
        pages.append(await table.bob.press(pages[-1], "Older"))
    seen = re.findall(r"try (\d+)", "\n".join(page.text for page in pages))
    assert seen == [str(number) for number in reversed(range(14))]
    assert has(pages[-1], "Saltmarsh")
    assert has(await table.bob.press(pages[-1], "Newest"), "try 14")


async def test_history_narrows_to_a_character_or_a_person(table):
    await begin(table)
    await table.bob("character create", name="Tor", stats="str 1")
    await table.gm("character edit", character="Mira", stats="dex 4")
    await table.gm("character edit", character="Tor", stats="con 5")
    await table.ann("character rename", name="Nell")
    about = await table.bob("history", character="Nell")
    assert has(about, "Mira is ready", "Dexterity 2 → 4", "about Nell")
    assert not has(about, "Tor")
    by = await table.bob("history", user=table.gm)
    assert has(by, "Dexterity 2 → 4", "Constitution 0 → 5")
    assert not has(by, "is ready")
    both = await table.bob("history", user=table.gm, character="Tor")
    assert has(both, "Constitution 0 → 5")
    assert not has(both, "Mira")


async def test_history_keeps_an_npcs_secrets(table):
    await begin(table)
    await table.gm("character create", name="Spy", stats="hp 83", hidden=True)
    assert has(await table.gm("history", character="Spy"), "83/83")
    assert not has(await table.ann("history"), "Spy")
    assert refused(await table.ann("history", character="Spy"), "No one")


async def test_outside_a_campaign_history_is_ones_own(table):
    await begin(table)
    table.dice(1, 2, 3)
    await table.ann.dm("roll", dice="d6", label="alone")
    await table.bob.dm("roll", dice="d6", label="another")
    await table.ann("roll", dice="d6", label="together")
    assert re.findall("alone|another|together", (await table.ann.dm("history")).text) == ["alone"]
    assert re.findall("alone|another|together", (await table.gm("history")).text) == ["together"]
    assert has(await table.ann.dm("history", user=table.bob), "Nothing yet")
    assert has(await table.ann.dm("history", faces=True), "d6: 1 rolled", "1 ×1", "2 ×0")


async def test_faces_are_counted_beside_what_is_expected(table):
    await begin(table)
    assert has(await table.ann("history", faces=True), "No dice")
    table.dice(*(1, 1, 1, 4, 2, 4), *(3, 3), 10, *(5, 100), 1)
    await table.ann("roll", dice="6d4kh1")
    await table.bob("roll", dice="2d4")
    await table.ann("check", roll="str")
    await table.bob("roll", dice="2d100")
    await table.gm("roll", dice="d4", secret=True)

    everyone = await table.ann("history", faces=True)
    assert has(everyone, "d4: 8 rolled, 2 expected", "1 ×3 · 2 ×1 · 3 ×2 · 4 ×2", "1–10 ×1", "91–100 ×1")
    anns = await table.bob("history", faces=True, user=table.ann)
    assert has(anns, "d4: 6 rolled, 1.5 expected", "3 ×0", "d10: 1 rolled")
    assert not has(anns, "d100")
    assert has(await table.gm("history", faces=True), "d4: 9 rolled")
