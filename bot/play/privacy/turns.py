"""Privacy's work grows with the history. However many ask at once, it has one reader and one thread."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import ParamSpec, TypeVar

from bot.play.table.visit import Visit
from bot.storage.database import Connection

P = ParamSpec("P")
T = TypeVar("T")


def one_request(visit: Visit) -> AbstractAsyncContextManager[None]:
    """A person's exports and erases go one after another."""
    return visit.database.turn(("privacy of", visit.user_id))


@asynccontextmanager
async def reading(visit: Visit) -> AsyncIterator[Connection]:
    async with visit.database.turn("privacy reading"), visit.database.reading() as connection:
        yield connection


async def in_a_thread(visit: Visit, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    async with visit.database.turn("privacy in a thread"):
        return await asyncio.to_thread(work, *args, **kwargs)
