"""Take the README's pictures from the preview, at a phone's width: python docs/generate_pictures.py"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from bot.storage.schema import migrate
from tests.harness.preview import screenshot
from tests.harness.table import Table

FOLDER = Path(__file__).parent / "pictures"


async def play(table: Table) -> None:
    gm, ann, bob = table.gm, table.ann, table.bob
    await gm("campaign start", name="Saltmarsh", ruleset="rise")
    await ann(
        "character create", name="Mira", stats="level 10 fighter, str 3, dex 2, con 2, wil 1, full plate"
    )
    await ann("weapon add", name="Maul", stats="damage 2d6, heavy")
    await bob("character create", name="Tor", stats="level 10 wizard, dex 1, int 3, per 2, wil 2, mail shirt")
    await gm("character create", name="Ogre", stats="level 8, str 4, con 4, hp 60, armor 7", npc=True)

    await ann("sheet")
    await screenshot(table, FOLDER / "sheet.png", viewer=ann, last=1)

    await bob("effect add", name="Bless", stats="accuracy +2", rounds=3, target="Mira")
    table.dice(10, 4, 5, 3)
    await ann("attack", target="Ogre")
    await ann("stat", stat="armor")
    await screenshot(table, FOLDER / "attack.png", viewer=ann, last=2)

    await gm("damage", amount="15", target="Tor")
    await ann("party", live=True)
    await screenshot(table, FOLDER / "party.png", viewer=ann, last=1)


async def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/pictures.db"
        await migrate(url)
        async with Table.open(url) as table:
            table.env.backend.bot_user.name = "Tableside"
            await play(table)


if __name__ == "__main__":
    asyncio.run(main())
