"""Statements are most of what a command costs, so their number is held."""

from tests.harness.databases import statements


async def test_a_command_sends_the_same_few_statements_for_sixty_characters_as_for_six(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="breakrpg")
    await table.ann("character create", name="Mira", stats="level 1")
    for name, more in (("Ogre", 5), ("Rat", 27), ("Bat", 27)):
        await table.gm("character create", name=name, stats="hearts 9", npc=True, count=more)

        await table.ann("sheet")  # This learns that no one has a portrait.
        for command, options in (("party", {}), ("sheet", {}), ("stat", {"stat": "hearts"})):
            with statements() as sent:
                assert "Mira" in (await table.ann(command, **options)).public_text
            assert len(sent) == 1, sent

        table.dice(12)
        with statements() as sent:
            await table.ann("attack", target=f"{name} 1")
        # The campaign's revision, the changed pieces and the event.
        verbs = [each.split()[0] for each in sent]
        assert [verb for verb in verbs if verb != "BEGIN"] == ["UPDATE", "UPDATE", "INSERT"]
