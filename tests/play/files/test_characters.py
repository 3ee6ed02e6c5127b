"""/character export and /character import: rights, secrets, and what comes back."""

import csv
import io
import json

import pytest

from tests.scenes.files import begin, characters, only_file, sample, upload


@pytest.fixture
async def cast(table):
    await begin(table)
    await table.ann("character create", name="Mira", stats="level 3 fighter, str 3, con 2")
    await table.bob("character create", name="Tor", stats="level 2")
    await table.gm("character create", name="Goblin", stats="hp 777", npc=True, count=2)
    await table.gm("character create", name="Guide", stats="level 1", npc=True)
    await table.gm("character edit", character="Guide", shared=True)
    await table.gm("character create", name="Lurker", stats="hp 888", hidden=True)
    return table


def rows_of(reply):
    name, data = only_file(reply)
    assert name.endswith(".csv")
    return {row["name"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}


async def second_campaign(table, game="rise"):
    channel = table.new_channel()
    await table.gm("campaign start", name="Second", ruleset=game, channel=channel)
    return channel


async def test_json_carries_the_whole_character(cast):
    await cast.ann("character edit", stats="armor 14", auto_defend=True)
    for name in ("Sword", "Axe", "Maul"):
        await cast.ann("weapon add", name=name, stats="damage 1d8, heavy")
    await cast.ann("macro save", name="smite", dice="2d6+str", character="Mira")
    await cast.gm("effect add", name="Bless", stats="armor +2", rounds=3, target="Mira")
    cast.any_dice()
    await cast.gm("damage", amount="22", target="Mira")
    mira = (await characters(cast))["Mira"]
    assert {"inputs", "pins", "weapons", "macros", "effects", "wounds", "lost"} <= mira.keys()

    file = only_file(await cast.ann("character export"))
    assert file[0] == "mira.json"
    channel = await second_campaign(cast)
    await cast.ann("character import", file=file, channel=channel)
    assert await characters(cast, channel) == {"Mira": mira}
    assert "pinned 14 + Bless 2" in (await cast.ann("stat", stat="armor", channel=channel)).text


async def test_each_person_exports_what_they_may_read(cast):
    for person, options, expected in [
        (cast.ann, {"format": "csv"}, ["Mira", "Tor", "Guide"]),
        (cast.ann, {"character": "*"}, ["Mira", "Tor", "Guide"]),
        (cast.ann, {"character": "party"}, ["Mira", "Tor"]),
        (cast.ann, {"character": "Tor, Goblin 1"}, ["Tor"]),
        (cast.ann, {"character": "Mira", "format": "csv"}, ["Mira"]),
        (cast.gm, {"character": "Goblin *"}, ["Goblin 1", "Goblin 2"]),
        (cast.gm, {}, ["Mira", "Tor", "Goblin 1", "Goblin 2", "Guide", "Lurker"]),
    ]:
        reply = await person("character export", **options)
        assert list(rows_of(reply)) == expected
        if person is cast.ann:
            everything = reply.text + only_file(reply)[1].decode()
            assert "Lurker" not in everything
            assert "max hp" not in everything
    assert json.loads(only_file(await cast.gm("character export", character="Lurker"))[1])["pins"] == {
        "hp": 888
    }


async def test_a_player_gets_no_secret_npc_and_no_hidden_name(cast):
    for who in ("Goblin 1", "Goblin *", "Lurk", "Lu*", "Lurkr"):
        for format in ("json", "csv"):
            reply = await cast.ann("character export", character=who, format=format)
            assert reply.private
            assert not reply.files
            assert "Lurker" not in reply.text
    assert "Lurker" not in await cast.ann.complete("character export", "character")
    assert "one character" in (await cast.ann("character export", character="party", format="json")).text


async def test_csv_comes_back_with_owners_secrets_pins_and_tracks(cast):
    await cast.gm("damage", amount="5", target="Mira, Goblin 1")
    file, channel = only_file(await cast.gm("character export")), await second_campaign(cast)
    reply = await cast.gm("character import", file=file, channel=channel)
    assert reply.private
    before, after = await characters(cast), await characters(cast, channel)
    assert list(after) == list(before)
    for name, was in before.items():
        assert was.pop("inputs", {}).items() <= after[name].pop("inputs").items()
        assert after[name] == was


async def test_exported_text_cannot_run_as_a_formula_and_comes_back_as_typed(table):
    await begin(table)
    names = [
        "=1+1",
        "+1",
        "-x",
        "@everyone",
        "'=a",
        "''+b",
        "'Tis",
        'a;=1,"x"',
        "李 明",
        "Sir Bob 🐉",
        "Total",
        "```",
    ]
    for name in names:
        await table.ann("character create", name=name, stats="str -1")
    reply = await table.ann("character export", format="csv")
    for delimiter in ",;\t":
        cells = csv.reader(io.StringIO(only_file(reply)[1].decode("utf-8-sig")), delimiter=delimiter)
        assert {cell for row in cells for cell in row if cell.startswith(tuple("=+-@"))} <= {"-1"}
    assert {row["owner"] for row in rows_of(reply).values()} == {f"<@{table.ann.id}>"}
    channel = await second_campaign(table)
    imported = await table.ann("character import", file=only_file(reply), channel=channel)
    assert list(await characters(table, channel)) == names
    assert not imported.pinged


async def test_a_track_that_an_effect_raised_does_not_spoil_the_row(cast):
    await cast.ann("effect add", name="Aid", stats="hp +5")
    file = only_file(await cast.ann("character export", character="Mira", format="csv"))
    # Without the effect: 10, and 2 each for her level and Constitution.
    assert (
        "14/14" in (await cast.ann("character import", file=file, channel=await second_campaign(cast))).text
    )


async def test_a_stat_may_share_its_name_with_a_column(table):
    ruleset = b'extends = "rise"\n[inputs.hidden]\nmax = 9\n'
    channel = await second_campaign(table)
    await begin(table)
    for each in (table.channel, channel):
        await table.gm("rules import", file=ruleset, channel=each)
    await table.ann("character create", name="Mira", stats="hidden 4")
    await table.ann(
        "character import", file=only_file(await table.ann("character export", format="csv")), channel=channel
    )
    mira = (await characters(table, channel))["Mira"]
    assert (mira["inputs"]["hidden"], mira.get("hidden")) == (4, None)


async def test_rows_are_the_importers_own_unless_the_option_or_a_cell_says_otherwise(table):
    await begin(table)
    own = await table.gm("character import", file=b"name\nMine\n")
    data = f"name,npc,hidden,owner\nRat,,,\nSpy,,yes,\nMira,,,{table.ann.mention}\nPet,no,,\n"
    bestiary = await table.gm("character import", file=data.encode(), npc=True)
    assert (own.private, bestiary.private) == (False, True)
    assert await characters(table) == {
        "Mine": {"owner": table.gm.id},
        "Rat": {"npc": True},
        "Spy": {"npc": True, "hidden": True},
        "Mira": {"owner": table.ann.id},
        "Pet": {"owner": table.gm.id},
    }
    both = await table.gm("character import", file=f"name,npc,owner\nX,yes,{table.ann.mention}\n".encode())
    assert "An NPC has no owner" in both.text


async def test_only_a_gm_imports_npcs_or_for_others(cast):
    before = await characters(cast)
    character = sample("character-v1.json")
    for options in (
        {"file": b"name\nRat\n", "npc": True},
        {"file": b"name,npc\nPet,no\nRat,yes\n"},
        {"file": b"name,hidden\nRat,yes\n"},
        {"file": b"name,npc\nMira,yes\n", "replace": True},
        {"file": f"name,owner\nRat,{cast.bob.mention}\n".encode()},
        {"file": b"name,level\nTor,9\n", "replace": True},
        {"file": f"name,owner\nTor,{cast.ann.mention}\n".encode(), "replace": True},
        {"file": b"name,npc\nGoblin 1,no\n", "replace": True},
        {"file": upload(character), "npc": True},
        {"file": upload(character | {"name": "Tor"}), "replace": True},
    ):
        reply = await cast.ann("character import", **options)
        assert reply.private, options
        assert "GM" in reply.text or "is taken" in reply.text, options
    assert await characters(cast) == before


async def test_importing_a_hidden_npcs_name_neither_reveals_nor_replaces_it(cast):
    reply = await cast.ann("character import", file=b"name,level\nLurker,2\n", replace=True)
    assert "replaced" not in reply.text
    found = await characters(cast)
    assert found["Lurker"] == {"owner": cast.ann.id, "inputs": {"level": 2}}
    assert [each["pins"] for each in found.values() if each.get("hidden")] == [{"hp": 888}]


async def test_replacing_takes_asking_says_what_moved_and_can_be_undone(cast):
    await cast.ann("weapon add", name="Sword")
    before, data = await characters(cast), b"name,level,str\nNew,1,\nmira,4,\n"
    assert "replace:True" in (await cast.gm("character import", file=data)).text
    assert await characters(cast) == before

    reply = await cast.gm("character import", file=data, replace=True)
    assert "Level 3 → 4" in reply.text
    mira = before["Mira"]
    assert (await characters(cast))["Mira"] == mira | {"inputs": mira["inputs"] | {"level": 4}}
    await cast.gm("undo")
    assert await characters(cast) == before


async def test_a_json_file_replaces_a_character_whole_and_it_keeps_its_place_in_a_fight(cast):
    cast.any_dice()
    await cast.ann("weapon add", name="Sword")
    await cast.gm("fight start")
    before = await characters(cast)
    file = upload(sample("character-v1.json") | {"name": "Mira"})
    reply = await cast.ann("character import", file=file, replace=True)
    mira = (await characters(cast))["Mira"]
    assert [each["name"] for each in mira["weapons"]] == ["Rapier", "Maul"]
    assert "constitution" not in mira["inputs"]
    assert mira["effects"][0]["expiry"]["round"] == 3
    assert "Mira" in (await cast.ann("fight show")).text
    await cast.ann.press(reply, "Undo")
    assert await characters(cast) == before
    hiding = await cast.gm("character import", file=b"name,hidden\nGoblin 1,yes\n", replace=True)
    assert "in a fight" in hiding.text


async def test_a_full_bestiary_goes_in_and_out(table):
    await begin(table)
    names = [f"{'Long-named ' * 5}rat {number}" for number in range(500)]
    reply = await table.gm("character import", file="\n".join(["name", *names]).encode(), npc=True)
    assert "500 characters" in reply.text
    assert list(rows_of(await table.gm("character export"))) == names
    assert "room for 500" in (await table.ann("character import", file=b"name\nOne more\n")).text


@pytest.mark.parametrize("standing", [{}, {"npc": True, "shared": True, "owner": None}])
async def test_a_friends_file_becomes_the_players_own_under_a_free_name(cast, standing):
    document = json.loads(only_file(await cast.bob("character export"))[1]) | standing
    clash = await cast.ann("character import", file=upload(document))
    assert "Tor is taken" in clash.text
    reply = await cast.ann("character import", file=upload(document | {"name": "Twin"}))
    assert "This copy is yours" in reply.public_text
    found = await characters(cast)
    assert found["Twin"] == found["Tor"] | {"owner": cast.ann.id}


async def test_a_row_cannot_hide_an_npc_whose_attack_waits(table):
    await begin(table, "d6pool")
    await table.ann("character create", name="Mira", stats="str 20")
    await table.gm("character create", name="Orc", stats="str 20", npc=True)
    await table.gm("attack", character="Orc", target="Mira")
    reply = await table.gm("character import", file=b"name,hidden\nOrc,yes\n", replace=True)
    assert "still waits" in reply.text
    assert "hidden" not in (await characters(table))["Orc"]
