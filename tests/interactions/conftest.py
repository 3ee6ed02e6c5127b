import pytest

from tests.harness import limits
from tests.harness.launcher import TOKEN, launch
from tests.harness.scene import set_scene


@pytest.fixture
async def process(standin, database_url):
    """The real process, logged in. Whatever happens, it never logs its token or sends a malformed request."""
    async with launch(standin, database_url) as process:
        await process.ready()
        yield process
        assert TOKEN not in process.output
    for call in (*standin.edits, *(call for each in standin.exchanges.values() for call in each.calls)):
        assert not list(limits.faults(call.method, call.path, call.body))


@pytest.fixture
async def bot(standin, process):
    """The same with the scene set, for faults that are expected and so need no traceback."""
    await set_scene(standin)
    yield process
    assert "Traceback" not in process.output
