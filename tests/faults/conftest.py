import pytest

from tests.harness.launcher import TOKEN, launch
from tests.harness.scene import set_scene


@pytest.fixture
async def process(standin, database_url):
    """The real process, logged in. Whatever happens to it, it never logs its token."""
    async with launch(standin, database_url) as process:
        await process.ready()
        yield process
        assert TOKEN not in process.output


@pytest.fixture
async def bot(standin, process):
    """The same with the scene set, for faults that are expected and so need no traceback."""
    await set_scene(standin)
    yield process
    assert "Traceback" not in process.output
