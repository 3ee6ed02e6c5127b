"""The few statements that every command sends.

SQLAlchemy goes to aiosqlite's thread and back four times for a statement, which is most of what a quick
command costs. These are written by SQLAlchemy, and on SQLite sent in one trip.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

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
        if driver := self._sqlite_behind(connection):
            return list(await driver.execute_fetchall(self.sql, self._in_order(parameters)))
        return (await connection.execute(self._statement, parameters)).all()

    async def run(self, connection: AsyncConnection, parameters: Parameters) -> int:
        """The result is how many rows it changed."""
        if driver := self._sqlite_behind(connection):
            return (await driver.execute(self.sql, self._in_order(parameters))).rowcount
        return (await connection.execute(self._statement, parameters)).rowcount

    async def run_for_each(self, connection: AsyncConnection, batch: Sequence[Parameters]) -> None:
        if driver := self._sqlite_behind(connection):
            await driver.executemany(self.sql, list(map(self._in_order, batch)))
        else:
            await connection.execute(self._statement, batch)

    @property
    def sql(self) -> str:
        return self._compiled.string

    def _sqlite_behind(self, connection: AsyncConnection) -> aiosqlite.Connection | None:
        if connection.dialect.name != "sqlite" or connection.sync_connection is None:
            return None
        return cast(aiosqlite.Connection, connection.sync_connection.connection.driver_connection)

    @cached_property
    def _compiled(self) -> SQLCompiler:
        return self._statement.compile(dialect=_SQLITE)

    @cached_property
    def _writers(self) -> list[tuple[str, Callable[[Any], Any] | None]]:
        """Each parameter in its place, with what turns its value into SQLite's, if anything does."""
        binds, names = self._compiled.binds, self._compiled.positiontup or ()
        return [(name, binds[name].type.dialect_impl(_SQLITE).bind_processor(_SQLITE)) for name in names]

    def _in_order(self, parameters: Parameters) -> list[object]:
        return [write(parameters[name]) if write else parameters[name] for name, write in self._writers]
