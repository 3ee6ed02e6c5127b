"""PostgreSQL behind PgBouncer."""

import asyncio

from sqlalchemy import text

from bot.storage.database import Database
from bot.storage.schema import migrate
from tests.harness.databases import needs_postgres
from tests.harness.loopback.pooler import needs_pgbouncer, pooled
from tests.harness.loopback.scene import HIT, hit, lost, set_scene
from tests.harness.loopback.served import serve

pytestmark = [needs_postgres, needs_pgbouncer]

TIMEOUT = text("SHOW idle_in_transaction_session_timeout")


async def test_it_migrates_and_plays_through_a_pooler(standin, empty_url, tmp_path):
    async with pooled(empty_url, tmp_path) as url:
        await migrate(url)
        async with serve(standin, url) as bot:
            await set_scene(standin)
            await asyncio.gather(*(play(standin) for _ in range(20) for play in (hit, lost)))
            assert await lost(standin) == 20 * HIT
            assert "Traceback" not in bot.output


async def test_a_lock_is_given_up_and_no_shared_session_is_changed(database_url, tmp_path):
    async with pooled(database_url, tmp_path) as url:
        database = Database(url)
        async with database.writing() as connection:
            assert await connection.scalar(TIMEOUT) == "30s"
        async with database.reading() as connection:
            assert await connection.scalar(TIMEOUT) == "0"
        await database.close()


async def test_a_direct_connection_keeps_its_prepared_statements(database):
    async with database.reading() as connection:
        await connection.execute(text("SELECT 41 + 1"))
        assert "SELECT 41 + 1" in await connection.scalars(
            text("SELECT statement FROM pg_prepared_statements")
        )
