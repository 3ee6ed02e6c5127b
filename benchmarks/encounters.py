"""How long /encounter odds takes in each game: python -m benchmarks.encounters [game …]

Four of the game's example characters, with its example weapon, meet four foes with the same sheet. Even
sides make the longest fights. The time is the processor's, for 500 fights in a process that has just started.
"""

import subprocess
import sys
import time

from bot.play.bestiary import copies
from bot.play.encounters.simulation import Setup, simulate
from bot.play.model.pieces import Campaign, Character, Rules, Weapon
from rules.loading import library
from rules.shorthand.abilities import read_armament
from rules.shorthand.typed import read_stats

FIGHTS, TARGET = 500, 10


def four_against_four(game: str, fights: int = FIGHTS) -> Setup:
    rules = library.load(game)
    changes = read_stats(rules, rules.declared.example, creating=True)
    fields, types = read_armament(rules, rules.declared.example_weapon)
    sheet = {
        "inputs": changes.inputs,
        "pins": changes.pins,
        "weapons": {"0": Weapon(name="Weapon", fields=fields, types=types)},
    }
    party = [
        Character(id=str(number), name=f"Hero {number}", owner=number, **sheet) for number in range(1, 5)
    ]
    pieces = [Campaign(name="Benchmark", gms=[9]), Rules(game=game), *party]
    stored = {piece.key: piece.model_dump_json(exclude_defaults=True) for piece in pieces}
    foes = [(copies.as_monster(party[0], "5", "Foe"), "4")]
    return Setup(stored, None, 9, [each.id for each in party], [], foes, None, fights, seed=1)


def measure(game: str) -> None:
    tally = simulate(four_against_four(game))
    seconds = time.process_time()
    rounds = sum(round * fights for (_, round), fights in tally.endings.items()) / tally.fights
    verdict = "" if seconds < TARGET else f", past the target of {TARGET} s"
    print(f"| {game} | {rounds:.1f} | {tally.count('won') / tally.fights:.0%} | {seconds:.1f} s{verdict} |")


def main(games: list[str]) -> None:
    if len(games) == 1:
        measure(*games)
        return
    print("| Game | Mean rounds | Party wins | Time |\n|---|---|---|---|", flush=True)
    for game in games or [each for each in library.GAMES if library.load(each).declared.attack]:
        subprocess.run([sys.executable, "-m", "benchmarks.encounters", game], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
