"""The sum of the best or worst few of several different rolls."""

import math
from collections import Counter
from fractions import Fraction

from rules.dice.arithmetic import Exact, checked
from rules.dice.chances.budget import Budget
from rules.dice.chances.spread import FAR, Spread, Tail
from rules.dice.chances.weights import bits


def kept(members: list[Spread], count: int, budget: Budget, *, highest: bool) -> Spread:
    hands: Counter[tuple[Exact, ...]] = Counter({(): 1})
    width = 0
    for member in members:
        steps = (10 + 2 * count) * (1 if member.is_whole else 10)
        budget.spend(len(hands) * len(member.weights) * steps, width, bits(member.weights))
        width += bits(member.weights)
        grown: Counter[tuple[Exact, ...]] = Counter()
        for hand, ways in hands.items():
            for total, more_ways in member.weights.items():
                grown[tuple(sorted((*hand, total), reverse=highest)[:count])] += ways * more_ways
        hands = grown
    budget.spend(len(hands) * (10 + 2 * count))
    weights: Counter[Exact] = Counter()
    for hand, ways in hands.items():
        weights[checked(sum(hand))] += ways
    tails = [member.tail for member in members if member.tail]
    if not tails:
        return Spread(dict(weights))
    lows = sorted((member.bounds[0] for member in members), reverse=highest)[:count]
    highs = sorted((member.bounds[1] for member in members), reverse=highest)[:count]
    followed = math.prod(1 - tail.chance for tail in tails)
    return Spread(dict(weights), Tail(Fraction(1 - followed), sinks=-FAR in lows, soars=FAR in highs))
