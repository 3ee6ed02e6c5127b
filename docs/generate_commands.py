"""Write the command reference from the commands themselves: python docs/generate_commands.py"""

from pathlib import Path

from bot.client import COGS
from bot.interactions.reference import every_command, usage

PAGE = Path(__file__).parent / "commands.md"

_OPENING = """\
<!-- Written by docs/generate_commands.py from bot/cogs. Edit those. -->

# Commands

Options in brackets are optional. [Playing](playing.md) explains how the commands fit together, and
`/help command:` shows an entry in Discord.
"""


def page() -> str:
    blocks = [_OPENING]
    for command in every_command(cog() for cog in COGS):
        contexts = (command.parent or command).allowed_contexts
        anywhere = " Also works with no campaign, and in direct messages." if contexts else ""
        blocks.append(f"### `{usage(command)}`\n\n{command.description}.{anywhere}\n")
        if command.parameters:
            blocks.append(
                "".join(f"- `{each.display_name}`: {each.description}\n" for each in command.parameters)
            )
    return "\n".join(blocks)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
