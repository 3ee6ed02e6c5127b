"""PgBouncer on loopback, in front of a test's PostgreSQL database."""

import asyncio
import os
import shutil
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from sqlalchemy import make_url

_PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")

needs_pgbouncer = pytest.mark.skipif(not _PGBOUNCER, reason="PgBouncer is not installed")


@asynccontextmanager
async def pooled(url: str, folder: Path) -> AsyncIterator[str]:
    """The same database's URL through a pooler in transaction mode, which shares out three connections."""
    direct, port = make_url(url), _free_port()
    server = {"host": direct.host, "port": direct.port, "user": direct.username, "password": direct.password}
    settings = folder / "pgbouncer.ini"
    settings.write_text(
        "[databases]\n"
        f"* = {' '.join(f'{key}={value}' for key, value in server.items() if value)}\n"
        "[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
    )
    assert _PGBOUNCER
    not_as_root = ("--user", "nobody") if os.geteuid() == 0 else ()
    child = await asyncio.create_subprocess_exec(
        _PGBOUNCER, *not_as_root, str(settings), stderr=asyncio.subprocess.PIPE
    )
    try:
        assert child.stderr
        await child.stderr.readuntil(b"process up")
        yield direct.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
    finally:
        child.kill()
        await child.communicate()


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
