"""The few statements that every command sends.

SQLAlchemy goes to aiosqlite's thread and back four times for a statement, which is most of what a quick
command costs. These are written by SQLAlchemy, and on SQLite each takes one trip, as does a whole
transaction of them.
"""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, cast

import aiosqlite
from sqlalchemy import Delete, Insert, Select, TextClause, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.sql.compiler import SQLCompiler

Parameters = Mapping[str, object]

_SQLITE = sqlite.dialect()


class Prepared:
    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update | Delete | TextClause) -> None:
        """Each of its values must be a named parameter. What it selects must be text and whole numbers."""
        self._statement = statement

    async def rows(self, connection: AsyncConnection, parameters: Parameters) -> Sequence[Sequence[Any]]:
        if driver := _sqlite_behind(connection):
            sql, [values] = self.for_sqlite([parameters])
            return list(await driver.execute_fetchall(sql, values))
        return (await connection.execute(self._statement, self._own(parameters))).all()

    async def run(self, connection: AsyncConnection, parameters: Parameters) -> int:
        """The result is how many rows it changed."""
        if driver := _sqlite_behind(connection):
            sql, [values] = self.for_sqlite([parameters])
            return (await driver.execute(sql, values)).rowcount
        return (await connection.execute(self._statement, self._own(parameters))).rowcount

    async def run_for_each(self, connection: AsyncConnection, batch: Sequence[Parameters]) -> None:
        if driver := _sqlite_behind(connection):
            await driver.executemany(*self.for_sqlite(batch))
        else:
            await connection.execute(self._statement, list(map(self._own, batch)))

    def for_sqlite(self, batch: Sequence[Parameters]) -> tuple[str, list[list[object]]]:
        return self._compiled.string, list(map(self._in_order, batch))

    @cached_property
    def _compiled(self) -> SQLCompiler:
        return self._statement.compile(dialect=_SQLITE)

    @cached_property
    def _writers(self) -> list[tuple[str, Callable[[Any], Any] | None]]:
        """Each parameter in its place, with what turns its value into SQLite's, if anything does."""
        binds, names = self._compiled.binds, self._compiled.positiontup or ()
        return [(name, binds[name].type.dialect_impl(_SQLITE).bind_processor(_SQLITE)) for name in names]

    def _own(self, parameters: Parameters) -> Parameters:
        """SQLAlchemy would write any other that is named like a column, such as an event's `id`."""
        return {name: parameters[name] for name, _ in self._writers}

    def _in_order(self, parameters: Parameters) -> list[object]:
        return [write(parameters[name]) if write else parameters[name] for name, write in self._writers]


class Write(NamedTuple):
    statement: Prepared
    rows: Sequence[Parameters]

    async def run(self, connection: AsyncConnection) -> None:
        await self.statement.run_for_each(connection, self.rows)


async def commit_on_sqlite(connection: AsyncConnection, guard: Write, writes: Sequence[Write]) -> bool:
    """A whole transaction, which goes on only if its first statement changes a row."""
    first, *rest = (each.statement.for_sqlite(each.rows) for each in (guard, *writes))

    def transact(sqlite: sqlite3.Connection) -> bool:
        sqlite.execute("BEGIN IMMEDIATE")
        # This commits, or else rolls back, even if it is the commit that fails.
        with sqlite:
            if not sqlite.executemany(*first).rowcount:
                return False
            for sql, rows in rest:
                sqlite.executemany(sql, rows)
        return True

    # aiosqlite has no public way to run a function in its thread, so pyproject.toml holds its version.
    driver: Any = _sqlite_behind(connection)
    return bool(await driver._execute(transact, driver._conn))


def _sqlite_behind(connection: AsyncConnection) -> aiosqlite.Connection | None:
    if connection.dialect.name != "sqlite" or connection.sync_connection is None:
        return None
    return cast(aiosqlite.Connection, connection.sync_connection.connection.driver_connection)
