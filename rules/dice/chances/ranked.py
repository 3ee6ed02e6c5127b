"""Keeping several dice of a large pool, which is icepool's speciality. Only this module knows icepool."""

from rules.dice.chances.budget import Budget
from rules.dice.chances.weights import Weights

#: Importing icepool takes long enough that no question that needs it is ever quick.
_IMPORT = 1_000_000


def kept_sum(die: Weights, count: int, kept: range, budget: Budget) -> Weights:
    """The sum of those of `count` dice whose places, from lowest to highest, are in `kept`."""
    # It works in from the nearer end, a face at a time, with a state for each count and sum so far.
    deep = min(kept.stop, count - kept.start)
    sums = min(max(die) - min(die), len(die) ** 2) * len(kept) + 1
    size = sum(die.values()).bit_length() * count
    budget.spend(_IMPORT + 30 * count * count)
    budget.spend(len(die) * deep * (deep + 2) * (sums + 30), size, size // 16)

    import icepool  # type: ignore[import-untyped]

    pool = icepool.Die(die).pool(count)
    return dict(pool[kept.start : kept.stop].sum().items())
