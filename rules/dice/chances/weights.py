"""Distributions as plain dictionaries: each outcome, and how many equally likely ways lead to it."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TypeAlias, TypeVar

from rules.dice.chances.budget import Budget

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
C = TypeVar("C", bound=Hashable)

Weights: TypeAlias = dict[int, int]


def bits(weights: dict[A, int]) -> int:
    return max(weights.values(), default=0).bit_length()


def uniform(faces: range, budget: Budget) -> Weights:
    budget.spend(len(faces))
    return dict.fromkeys(faces, 1)


def mapped(weights: dict[A, int], fn: Callable[[A], B], budget: Budget, price: int = 4) -> dict[B, int]:
    budget.spend(len(weights) * price, bits(weights))
    result: dict[B, int] = {}
    for outcome, weight in weights.items():
        key = fn(outcome)
        result[key] = result.get(key, 0) + weight
    return result


def combined(
    a: dict[A, int], b: dict[B, int], fn: Callable[[A, B], C], budget: Budget, price: int = 2
) -> dict[C, int]:
    """The distribution of `fn` of two independent outcomes. A call of `fn` costs `price` steps."""
    budget.spend(len(a) * len(b) * price)
    budget.spend(len(a) * len(b), bits(a), bits(b))
    result: dict[C, int] = {}
    for x, x_weight in a.items():
        for y, y_weight in b.items():
            key = fn(x, y)
            result[key] = result.get(key, 0) + x_weight * y_weight
    return result


def added(a: Weights, b: Weights, budget: Budget) -> Weights:
    """The distribution of the sum of two independent outcomes."""
    if min(len(a), len(b)) < 8 or _width(a) + _width(b) > 4 * (len(a) + len(b)):
        return combined(a, b, int.__add__, budget)
    # Written as the digits of two huge numbers, the weights are convolved by a single multiplication.
    size = (bits(a) + bits(b) + min(len(a), len(b)).bit_length()) // 8 + 1
    short, long = sorted((_width(a) * size, _width(b) * size))
    budget.spend(4 * (_width(a) + _width(b)) + long * short**0.585 / 80)
    length = _width(a) + _width(b) - 1
    digits = (_packed(a, size) * _packed(b, size)).to_bytes(length * size, "little")
    sums = (int.from_bytes(digits[at : at + size], "little") for at in range(0, len(digits), size))
    return {total: weight for total, weight in enumerate(sums, min(a) + min(b)) if weight}


def _width(weights: Weights) -> int:
    return max(weights) - min(weights) + 1


def _packed(weights: Weights, size: int) -> int:
    digits = (weights.get(at, 0).to_bytes(size, "little") for at in range(min(weights), max(weights) + 1))
    return int.from_bytes(b"".join(digits), "little")


def mixed(parts: Iterable[tuple[int, dict[A, int]]], budget: Budget) -> dict[A, int]:
    """One of several distributions, each chosen in proportion to its share."""
    sized = [(share, part, sum(part.values())) for share, part in parts if share]
    common = math.lcm(*{total for _, _, total in sized})
    result: dict[A, int] = {}
    for share, part, total in sized:
        scale = share * (common // total)
        budget.spend(10 + 2 * len(part), scale.bit_length(), total.bit_length())
        for outcome, weight in part.items():
            result[outcome] = result.get(outcome, 0) + weight * scale
    return result


def repeated(die: Weights, count: int, budget: Budget) -> Weights:
    """The distribution of the sum of `count` dice."""
    if count == 1:
        return die
    least, common = min(die), math.gcd(*die.values())
    terms = sorted((value - least, weight // common) for value, weight in die.items())
    length = count * terms[-1][0] + 1
    size = (sum(die.values()) // common).bit_length()
    if all(term == (place, 1) for place, term in enumerate(terms)):
        budget.spend(3 * length, size * count)
        sums = _uniform_sums(len(terms), count)
    else:
        budget.spend(length * (4 + 1.5 * len(terms)), size * count, size)
        sums = _sums(terms, count, length)
    return {total: weight for total, weight in enumerate(sums, least * count) if weight}


def _sums(terms: list[tuple[int, int]], count: int, length: int) -> list[int]:
    """The coefficients of a polynomial's power, each from those before it (J. C. P. Miller's recurrence)."""
    (_, first), *others = terms
    sums = [first**count]
    for k in range(1, length):
        total = 0
        for place, weight in others:
            if place > k:
                break
            total += ((count + 1) * place - k) * weight * sums[k - place]
        sums.append(total // (k * first))
    return sums


def _uniform_sums(sides: int, count: int) -> list[int]:
    """The same for a fair die, where (1 - x^sides) / (1 - x) leaves three terms, however many the sides."""
    length = count * (sides - 1) + 1
    sums = [0] * sides + [1]
    for k in range(1, (length + 1) // 2):
        total = (
            (count + k - 1) * sums[-1]
            + (k - sides - count * sides) * sums[-sides]
            + (length + sides - k) * sums[-sides - 1]
        )
        sums.append(total // k)
    half = sums[sides:]
    return half + half[: length // 2][::-1]


def extreme(die: Weights, count: int, budget: Budget, *, highest: bool) -> Weights:
    """The distribution of the highest, or the lowest, of `count` dice."""
    size = sum(die.values()).bit_length() * count
    budget.spend(5 * len(die), size, size // 16)
    result = {}
    ways = below = 0
    for value in sorted(die, reverse=not highest):
        ways += die[value]
        within = ways**count
        result[value] = within - below
        below = within
    return result
