from pathlib import Path

import pytest

from bot.storage.schema import migrate


@pytest.fixture
async def sqlite_file(tmp_path: Path) -> Path:
    """A migrated SQLite database, even when the other tests run on PostgreSQL."""
    file = tmp_path / "data" / "tableside.db"
    await migrate(f"sqlite:///{file}")
    return file
