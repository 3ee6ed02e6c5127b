"""Caches that a long-running program can empty all at once."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

F = TypeVar("F", bound=Callable[..., object])

_CLEARERS: list[Callable[[], None]] = []


def remembered(most: int) -> Callable[[F], F]:
    """An `lru_cache` for what holds a sheet, and so its whole game, or fills in the course of long work."""

    def remember(work: F) -> F:
        cached = lru_cache(maxsize=most)(work)
        _CLEARERS.append(cached.cache_clear)
        return cast(F, cached)

    return remember


def forget_all() -> None:
    for clear in _CLEARERS:
        clear()
