"""What every command must do, whoever writes it."""

from bot.interactions.reference import every_command


async def test_no_description_is_cut_short(table):
    # discord.py cuts one that is past Discord's 100 characters, without a word.
    for command in every_command(table.bot.cogs.values()):
        described = [command, *command.parameters, *filter(None, [command.parent])]
        assert [each.description for each in described if each.description.endswith("…")] == []
