"""How long /encounter odds takes in each game: python -m benchmarks.encounters [game …]

The party is four of the game's example character, with its example weapon. It meets four of the game's second
monster, which is its middling one, and then four foes with its own sheet, which makes for longer fights. Each
time is the processor's, in a process that has just started, as the worker's has.
"""

import multiprocessing
import sys
import time
from random import Random

from bot.play.bestiary import copies
from bot.play.bestiary.entries import Bestiary
from bot.play.encounters.scratch import ScratchTable
from bot.play.encounters.simulation import Setup, simulate
from bot.play.model.pieces import Campaign, Character, Rules, Weapon
from rules.loading import library
from rules.shorthand.abilities import read_armament
from rules.shorthand.typed import read_stats

FIGHTS, GM = 500, 9
#: Seconds after which no more fights are begun.
PATIENCE = 20


def four_against_four(game: str, fights: int = FIGHTS, monster: str | None = None) -> Setup:
    """With no monster, the foes have the party's own sheet."""
    rules = library.load(game)
    changes = read_stats(rules, rules.declared.example, creating=True)
    fields, types = read_armament(rules, rules.declared.example_weapon)
    weapons = {"0": Weapon(name="Weapon", fields=fields, types=types)}
    party = [
        Character(
            id=id, name=f"Hero {id}", owner=1, inputs=changes.inputs, pins=changes.pins, weapons=weapons
        )
        for id in "1234"
    ]
    pieces = [Campaign(name="Benchmark", gms=[GM]), Rules(game=game), *party]
    stored = {piece.key: piece.model_dump_json(exclude_defaults=True) for piece in pieces}
    foe = copies.as_monster(party[0], "5", "Foe")
    if monster:
        bestiary = Bestiary(ScratchTable(stored, None, GM, Random()))
        (foe,) = bestiary.monsters([bestiary.find(monster)])
    return Setup(stored, None, GM, [each.id for each in party], [], [(foe, "4")], None, fights, seed=1)


def measure(game: str, monster: str | None) -> str:
    setup = four_against_four(game, FIGHTS, monster)._replace(until=time.time() + PATIENCE)
    started = time.process_time()
    tally = simulate(setup)
    seconds = time.process_time() - started
    rounds = sum(round * fights for (_, round), fights in tally.endings.items()) / tally.fights
    took = f"{seconds:.1f} s" + ("" if tally.fights == FIGHTS else f" for {tally.fights}")
    return f"{took} | {started:.1f} s | {rounds:.1f} | {tally.count('won') / tally.fights:.0%}"


def main(games: list[str]) -> None:
    print("| Game | Foes | 500 fights | Starting | Mean rounds | Party wins |\n|---|---|---|---|---|---|")
    for game in games or [each for each in library.GAMES if library.load(each).declared.attack]:
        middling = [each.label for each in library.load(game).declared.monsters.values()][1:2]
        for monster in (*middling, None):
            with multiprocessing.get_context("spawn").Pool(1) as process:
                figures = process.apply(measure, (game, monster))
            print(f"| {game} | {monster or 'Their doubles'} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
