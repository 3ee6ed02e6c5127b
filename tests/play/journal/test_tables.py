"""/table."""

from bot.play.journal.tables.table_rolls import DEEPEST
from tests.scenes.fights import begin, refused, title


async def saved(table, **tables):
    await begin(table, "rise", "level 1")
    for name, rows in tables.items():
        reply = await table.gm("table save", name=name, rows=rows)
        assert "Undo" in reply.buttons, reply


async def test_each_roll_gives_the_row_whose_range_it_is_in(table):
    await saved(table, Weather="1-3 Sun, 4-5 Rain, 6 Fog", Reaction="2-5 Hostile, 6-8 Wary, 9-12 Friendly")
    table.dice(1, 2, 3, 4, 5, 6)
    six = await table.ann("table roll", name="weather", count=6)
    assert six.public_text.splitlines()[1:7] == ["Sun", "Sun", "Sun", "Rain", "Rain", "Fog"]
    table.dice(2, 3, 3, 3, 6, 6, 1, 1)
    rolled = await table.ann("table roll", name="react")
    assert rolled.text == "Hostile\nReaction: 2d6 [2, 3] = 5"
    assert title(await table.bob.press(rolled, "Roll again")) == "Wary"
    assert title(await table.ann("table roll", name="react", bonus=3)) == "Friendly"
    assert title(await table.ann("table roll", name="react", bonus=-3)) == "Hostile"


async def test_a_row_rolls_its_dice_and_other_tables(table):
    await saved(table, Gems="a ruby, an opal", Lair="2d6+1 goblins with 1d4 × 10gp and [1d4 gems] [p. 12]")
    table.dice(1, 3, 4, 2, 2, 2, 1)
    rolled = await table.ann("table roll", name="Lair")
    assert title(rolled) == "8 goblins with 20gp and an opal, a ruby [p. 12]"
    assert "2d6 [3, 4] + 1 = 8" in rolled.text
    assert refused(await table.gm("table save", name="Swarm", rows="2000d6 rats"), "1,000")


async def test_a_loop_with_no_way_out_is_refused_and_one_that_goes_on_too_long_stops(table):
    await saved(table, Hen="[Egg]", Loot="a coin, [2 Loot]")
    assert refused(await table.gm("table save", name="Egg", rows="[Hen], an [egg]"), "Hen and Egg")
    table.dice(2, 1, 1)
    assert title(await table.ann("table roll", name="Loot")) == "a coin, a coin"
    table.dice(*[2] * DEEPEST)
    assert refused(await table.ann("table roll", name="Loot"), "loop")


async def test_a_secret_table_isnt_there_for_players(table):
    await saved(table, Road="[Traitors] on the road")
    await table.gm("table save", name="Traitors", rows="Bran, Odo", secret=True)
    await table.gm("table save", name="traitors", rows="Quill, Odo")
    assert await table.ann.complete("table roll", "name") == ["Road"]
    assert await table.gm.complete("table roll", "name", "tr") == ["traitors"]
    assert title(await table.ann("table list")) == "1 table"
    for command in ("table roll", "table list"):
        assert refused(
            await table.ann(command, name="Traitors"), "No table is called “Traitors”. Choose from Road."
        )
    table.dice(1, 2, 1, 2)
    assert (await table.gm("table roll", name="Traitors")).private
    shown = await table.gm("table roll", name="Traitors", secret=False)
    assert (title(shown), shown.shows_options) == ("Odo", False)
    assert refused(await table.ann.press(shown, "Roll again"), "Only a GM")
    assert title(await table.ann("table roll", name="Road")) == "Odo on the road"
    history = (await table.ann("history")).text
    assert "Quill" not in history
    assert "traitors" not in (history + shown.text).lower()
    await table.gm("table save", name="Traitors", rows="Odo", secret=False)
    assert (
        (await table.ann("table list")).text
        == (await table.gm("table list")).text
        == "2 tables\nRoad\nTraitors"
    )


async def test_only_a_gm_saves_or_removes_and_undo_brings_the_rows_back(table):
    await saved(table, Weather="Sun, Rain")
    assert refused(await table.ann("table save", name="Mine", rows="a, b"), "Only a GM")
    assert refused(await table.ann("table remove", name="Weather"), "Only a GM")
    assert refused(await table.gm("table save", name="Empty"), "between commas")
    await table.gm("table save", name="Weather", file=("weather.csv", b"Result;Weight\nFog;3\nHail;1\n"))
    assert "1–3 Fog · 75%" in (await table.ann("table list", name="Weather")).text
    await table.gm("table remove", name="Weather")
    assert title(await table.gm("table list")) == "0 tables"
    await table.gm("undo")
    await table.gm("undo")
    assert "1 Sun\n2 Rain" in (await table.ann("table list", name="Weather")).text


async def test_tables_go_with_the_campaigns_file(table):
    await saved(table, Gems="a ruby, an opal", Reaction="2-7 Wary, 8-12 Offers [Gems]")
    (file,) = (await table.gm("campaign export")).files.values()
    elsewhere = table.new_channel()
    await table.gm("campaign import", file=("saltmarsh.json", file), channel=elsewhere)
    table.dice(4, 4, 2)
    assert title(await table.ann("table roll", name="Reaction", channel=elsewhere)) == "Offers an opal"


async def test_a_list_that_lost_its_line_breaks_or_has_its_chances_last(table):
    await saved(
        table, Road="1-3 Nothing 4-5 2d6 goblins 6 An ogre", Sky="Sun 70%, Rain 30%", Sea="70% Calm 30% Gale"
    )
    table.dice(4, 3, 5, 70, 71, 70, 71)
    assert title(await table.ann("table roll", name="Road")) == "8 goblins"
    rolled = [title(await table.ann("table roll", name=name)) for name in ("Sky", "Sky", "Sea", "Sea")]
    assert rolled == ["Sun", "Rain", "Calm", "Gale"]
    unclear = await table.gm("table save", name="Den", rows="1 Ogre and 2 cubs 2 Wolf 3 Rat 4 Bat")
    assert refused(unclear, "Put semicolons between the rows")
    assert "That is one row" in (await table.gm("table save", name="Sky", rows="sun rain fog")).text
