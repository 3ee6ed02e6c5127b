"""A campaign at the limit of characters, each of whom carries a great deal."""

import json
from collections.abc import Callable

from benchmarks.commands.population import Campaign
from bot.play.characters.roster import MOST_CHARACTERS
from rules.loading import library
from tests.harness.loopback.standin import StandIn

CARRIED = 30


def file_of(game: str, owner: int, size: int = MOST_CHARACTERS, **more: object) -> bytes:
    """Mira with a Blade, Tor, three Ogres that never fall, and others up to `size`."""
    rules = library.load(game)
    carried: dict[str, Callable[[int], dict[str, object]]] = {
        "weapons": lambda number: {"name": f"Spare blade {number}" if number else "Blade"},
        "abilities": lambda number: {"name": f"Spell number {number}", "line": "2d6, half on miss, 3 uses"},
        "items": lambda number: {"name": f"Trinket number {number}", "count": 2},
    }
    if rules.declared.attack is None:
        del carried["weapons"], carried["abilities"]
    load = {kind: [entry(number) for number in range(CARRIED)] for kind, entry in carried.items()}
    pinned = {"pins": {rules.health: 999_999}} if rules.health in rules.stats else {}
    ogres = [{"name": f"Ogre {number}", "npc": True} | pinned for number in (1, 2, 3)]
    others = [{"name": f"Villager {number}", "owner": f"<@{number + 10**17}>"} for number in range(size - 5)]
    players = [{"name": name, "owner": f"<@{owner}>"} for name in ("Tor", "Mira")]
    characters = [each | load for each in (*ogres, *others, *players)]
    document = {"tableside": "campaign", "version": 1, "name": "Crowd", "ruleset": game}
    return json.dumps(document | {"characters": characters} | more).encode()


async def gather(standin: StandIn, campaign: Campaign, size: int = MOST_CHARACTERS) -> None:
    file = standin.upload("crowd.json", file_of(campaign.game, campaign.player.user, size))
    made = await standin.ask("campaign import", campaign.gm, file=file)
    assert "is imported" in made.text, made.text
    if campaign.has_attacks:
        attack = await standin.ask("attack", campaign.player, target="Ogre 1", weapon="Blade")
        assert not attack.private, attack.text
