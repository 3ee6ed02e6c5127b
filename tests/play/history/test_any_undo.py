"""Seeded properties of undo. UNDO_SEEDS=200 makes a longer run."""

import os
from contextlib import suppress

import pytest

from bot.play.campaign import party
from bot.play.characters import sheets
from bot.play.combat import fights, reactions
from rules import RulesError
from rules.loading.library import GAMES
from tests.scenes.evening import ANN, GM, Evening

SEEDS = range(int(os.environ.get("UNDO_SEEDS", "1")))


@pytest.fixture(params=[(game, seed) for game in GAMES for seed in SEEDS], ids=str)
async def evening(request, database):
    evening = Evening(database, *request.param)
    await evening.begin()
    return evening


async def test_any_run_undone_in_reverse_restores_each_state_exactly(evening):
    done = []
    while len(done) < 50:
        before = await evening.pieces()
        if id := await evening.act():
            done.append((id, before))
        else:
            assert await evening.pieces() == before
    for id, before in reversed(done):
        await evening.undo(id)
        assert await evening.pieces() == before


async def test_undoing_in_any_order_leaves_a_campaign_that_can_be_played(evening):
    standing, undone = [], 0
    while undone < 25:
        for _ in range(3):
            standing += filter(None, [await evening.act()])
        if standing:
            id = evening.random.choice(standing[-8:] if evening.random.random() < 0.7 else standing)
            with suppress(RulesError):
                await evening.undo(id)
                standing.remove(id)
                undone += 1
                check_sense(await evening.pieces())
    await play_on(evening)


def of(kind, pieces):
    return {piece["id"]: piece for key, piece in pieces.items() if key.startswith(f"{kind}:")}


def check_sense(pieces):
    everyone, fighting = of("character", pieces), []
    assert len({each["name"].lower() for each in everyone.values()}) == len(everyone)
    for fight in of("fight", pieces).values():
        assert fight["acting"] in fight["fighters"]
        fighting += fight["fighters"]
    assert len(fighting) == len(set(fighting))
    waiting = [blow[side] for blow in of("blow", pieces).values() for side in ("attacker", "target")]
    assert not any(everyone[id].get("hidden") for id in fighting + waiting)
    for id, character in everyone.items():
        assert all(lost > 0 for lost in character.get("lost", {}).values())
        for effect in character.get("effects", {}).values():
            assert effect.get("rounds", 1) > 0
            assert ("expiry" in effect) == ("rounds" in effect and id in fighting)


async def play_on(evening):
    """Everything can be read, each attack settled, and each fight played until its effects are over."""
    pieces = await evening.pieces()
    await party.party(evening.visit(ANN))
    for id in of("character", pieces):
        await sheets.sheet_by_id(evening.visit(), id)
    for channel, fight in of("fight", pieces).items():
        await fights.show_tracker(evening.visit(ANN, int(channel)))
        for _ in range(3 * len(fight["fighters"])):
            await fights.next_turn(evening.visit(GM, int(channel)))
        await fights.end(evening.visit(GM, int(channel)))
        after = of("character", await evening.pieces())
        assert not any(
            "rounds" in e for id in fight["fighters"] for e in after[id].get("effects", {}).values()
        )
    for id in of("blow", pieces):
        await reactions.cancel(evening.visit(), id)
