"""/campaign, and which campaign a command reaches."""

import pytest

from tests.scenes.session import begin, has, refused


@pytest.mark.parametrize("ruleset", ["kingdoms", "Kingdoms and Rulers", "KINGDOMS"])
async def test_a_campaign_starts_with_its_gm(table, ruleset):
    started = await table.bob("campaign start", name="Saltmarsh", ruleset=ruleset)
    assert not started.private
    shown = await table.ann("campaign show")
    assert has(shown, "Saltmarsh", "Kingdoms and Rulers", table.bob.mention, f"<#{table.channel.id}>")
    assert not started.pinged + shown.pinged


async def test_starting_is_refused_with_the_next_step(table):
    assert refused(await table.gm("campaign start", name="A", ruleset="chess"), "Stormchaser")
    assert refused(await table.ann("sheet"), "/campaign start")
    await begin(table)
    thread = await table.thread()
    assert refused(await table.bob("campaign start", name="B", ruleset="rise", channel=thread), "already")
    assert has(await table.bob("campaign show"), "Saltmarsh", table.gm.mention)


async def test_a_thread_and_a_linked_post_share_the_campaign(table):
    await begin(table, "breakrpg")
    await table.gm("character create", name="Ogre", stats="class hearts 5", npc=True)
    forum = table.new_forum()
    post = await table.forum_post(forum)
    assert refused(await table.ann("sheet", channel=post), "/campaign link")
    assert has(await table.gm("campaign link", channel=post), "Saltmarsh", f"<#{post.id}>")
    for place in (await table.thread(), post):
        table.dice(9)
        assert await table.ann.complete("attack", "target", "og", channel=place) == ["Ogre"]
        await table.ann("attack", target="Ogre", channel=place)
    assert has(await table.gm("sheet", character="Ogre"), "3/5")


async def test_each_post_of_a_forum_can_have_its_own_campaign(table):
    forum = table.new_forum()
    posts = {name: await table.forum_post(forum, name) for name in ("Letters", "Embers")}
    for name, post in posts.items():
        await table.gm("campaign start", name=name, ruleset="rise", channel=post)
    for name, post in posts.items():
        assert has(await table.ann("campaign show", channel=post), name, f"<#{post.id}>")
    assert refused(await table.ann("campaign show", channel=await table.forum_post(forum)), "no campaign")
    assert refused(await table.ann("campaign show"), "no campaign")


async def test_a_channel_is_linked_and_unlinked_by_a_gm(table):
    await begin(table)
    other = table.new_channel()
    assert refused(await table.ann("campaign link", channel=other), "You run no campaign")
    assert refused(await table.gm("campaign link"), "already")
    assert refused(await table.gm("campaign link", remove=True), "only channel")
    await table.gm("campaign link", channel=other)
    assert has(await table.ann("sheet", channel=other), "Mira")
    assert refused(await table.ann("campaign link", channel=other, remove=True), "Only a GM")
    await table.gm("campaign link", channel=other, remove=True)
    assert refused(await table.ann("sheet", channel=other), "no campaign")
    assert has(await table.ann("sheet"), "Mira")


async def test_a_channel_is_linked_by_naming_it(table):
    await begin(table)
    other = table.new_channel()
    # `Person` keeps the word channel for where a command is typed.
    await table.gm.actor.slash(table.channel, "campaign link", **{"channel": other})
    assert has(await table.ann("sheet", channel=other), "Mira")


async def test_a_fight_is_not_stranded_by_unlinking(table):
    await begin(table)
    other = table.new_channel()
    await table.gm("campaign link", channel=other)
    thread = await table.thread(other)
    table.dice(5)
    await table.gm("fight start", channel=thread)
    assert refused(await table.gm("campaign link", channel=other, remove=True), "/fight end")
    await table.gm("fight end", channel=thread)
    assert has(await table.gm("campaign link", channel=other, remove=True), "unlinked")


async def test_a_gm_of_two_campaigns_says_which_to_link(table):
    await begin(table)
    await table.gm("campaign start", name="Barrow", ruleset="d6pool", channel=table.new_channel("barrow"))
    free = table.new_channel()
    assert refused(await table.gm("campaign link", channel=free), "Which campaign")
    assert sorted(await table.gm.complete("campaign link", "campaign", channel=free)) == [
        "Barrow",
        "Saltmarsh",
    ]
    assert await table.ann.complete("campaign link", "campaign", channel=free) == []
    await table.gm("campaign link", campaign="barrow", channel=free)
    assert has(await table.ann("campaign show", channel=free), "Barrow")


async def test_each_campaign_has_its_own_active_character(table):
    await begin(table)
    second, inn = table.new_channel(), await table.new_server()
    await table.gm("campaign start", name="Barrow", ruleset="kingdoms", channel=second)
    await inn.gm("campaign start", name="Far", ruleset="breakrpg")
    await table.ann("character create", name="Nell", stats="str 2", channel=second)
    await inn.ann("character create", name="Opal", stats="level 2")
    assert has(await table.ann("sheet"), "Mira")
    assert has(await table.ann("sheet", channel=second), "Nell")
    assert has(await inn.ann("sheet"), "Opal")
    assert await inn.ann.complete("sheet", "character") == ["Opal"]


@pytest.mark.parametrize("who", ["gm", "admin"])
async def test_a_gm_or_a_server_manager_names_gms(table, who):
    await begin(table)
    person = getattr(table, who)
    assert refused(await table.ann("campaign gm", user=table.ann), "Manage Server")
    assert refused(await person("campaign gm", user=table.gm, remove=True), "only GM")
    await person("campaign gm", user=table.bob)
    assert refused(await person("campaign gm", user=table.bob), "already")
    await person("campaign gm", user=table.gm, remove=True)
    assert has(await table.bob("character create", name="Rat", stats="str 1", npc=True), "Rat is ready")
    assert refused(await table.gm("sheet", character="Rat"), "GM's")
    assert refused(await table.admin("character edit", character="Mira", stats="str 9"), "isn't yours")


@pytest.mark.parametrize("who", ["gm", "admin"])
async def test_ending_asks_first(table, who):
    made = await begin(table)
    person = getattr(table, who)
    assert refused(await table.ann("campaign end"), "Manage Server")
    await person.press(await person("campaign end"), "Keep")
    asked, stale = await person("campaign end"), await person("campaign end")
    assert asked.private
    assert has(await table.ann("sheet"), "Mira")

    await table.restart()
    assert "Saltmarsh has ended" in (await person.press(asked, "End")).public_text
    assert refused(await table.ann.press(made, "Sheet"), "no campaign")
    await table.gm("campaign start", name="Barrow", ruleset="rise")
    assert refused(await person.press(stale, "End"), "ended already")
    assert has(await table.ann("campaign show"), "Barrow", "0 characters")
    assert not has(await table.gm("history"), "Mira is ready")


async def test_a_gm_who_steps_down_cannot_confirm_the_end(table):
    await begin(table)
    asked = await table.gm("campaign end")
    await table.gm("campaign gm", user=table.bob)
    await table.bob("campaign gm", user=table.gm, remove=True)
    assert refused(await table.gm.press(asked, "End"), "Only a GM")


async def test_a_bot_is_made_neither_a_gm_nor_a_player(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    await table.ann("character create", name="Mira", stats="level 1")
    robot = table.guild.add_member(table.env.create_user("Robot", bot=True))
    for person, command in ((table.gm, "campaign gm"), (table.ann, "character give")):
        reply = await person(command, user=robot)
        assert reply.private
        assert "A bot can't" in reply.text
