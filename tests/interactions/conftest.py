import pytest

from tests.harness import limits
from tests.harness.loopback.launcher import TOKEN, launch
from tests.harness.loopback.scene import set_scene
from tests.harness.loopback.served import serve
from tests.harness.loopback.standin import StandIn


@pytest.fixture
async def standin():
    """Whatever happens, the bot never sends a malformed request."""
    async with StandIn() as standin:
        yield standin
    replies = [call for exchange in standin.exchanges.values() for call in exchange.calls]
    for call in (*standin.edits, *replies):
        assert not list(limits.faults(call.method, call.path, call.body))


@pytest.fixture
async def served(standin, database_url):
    """The bot in this process, logged in."""
    async with serve(standin, database_url) as served:
        yield served


@pytest.fixture
async def bot(standin, served):
    """The same with the scene set, for faults that are expected and so need no traceback."""
    await set_scene(standin)
    yield served
    assert "Traceback" not in served.output


@pytest.fixture
async def process(standin, database_url):
    """Like `bot`, in a process of its own, which never logs its token."""
    async with launch(standin, database_url) as process:
        await process.ready()
        await set_scene(standin)
        yield process
        assert TOKEN not in process.output
        assert "Traceback" not in process.output
