"""Ways for a running bot's database to become unusable, each for the length of a `with` block."""

import resource
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from bot.storage.address import Address
from bot.storage.schema import maintaining

_DISK_FULL = (
    "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
    "CREATE TRIGGER no_room BEFORE INSERT ON events EXECUTE FUNCTION no_room()",
)


@asynccontextmanager
async def locked(url: str) -> AsyncIterator[None]:
    """Writers must wait. On PostgreSQL so must readers, which SQLite's write-ahead log never holds up."""
    address = Address.parse(url)
    async with maintaining(address) as connection:
        await connection.exec_driver_sql("BEGIN IMMEDIATE" if address.file else "LOCK TABLE campaigns")
        yield


@asynccontextmanager
async def full(url: str, pid: int) -> AsyncIterator[None]:
    """The process can't grow SQLite's log. PostgreSQL gives its disk-full error at an action's last write."""
    address = Address.parse(url)
    if address.file is None:
        await _run(address, *_DISK_FULL)
        yield
        await _run(address, "DROP FUNCTION no_room CASCADE")
        return
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit another process's files")
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (_size(Path(f"{address.file}-wal")), before[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


def _size(file: Path) -> int:
    return file.stat().st_size


async def _run(address: Address, *statements: str) -> None:
    async with maintaining(address) as connection:
        for statement in statements:
            await connection.exec_driver_sql(statement)
        await connection.commit()
