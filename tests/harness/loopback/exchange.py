"""One interaction sent by the stand-in, and what the bot did about it."""

import asyncio
from dataclasses import dataclass, field
from time import perf_counter

from tests.harness.loopback.payloads import Json, Origin
from tests.harness.text import is_done_note, plain_text

MESSAGE, DEFER, DEFER_UPDATE, UPDATE, FORM = 4, 5, 6, 7, 9
EPHEMERAL = 1 << 6


@dataclass(frozen=True, slots=True)
class Call:
    """A request from the bot, `seconds` after its interaction was first sent."""

    method: str
    path: str
    body: Json
    status: int
    seconds: float


@dataclass(eq=False)
class Exchange:
    payload: Json
    origin: Origin
    sent_at: float = field(default_factory=perf_counter)
    #: Every request made with this interaction's token, refused ones included.
    calls: list[Call] = field(default_factory=list)
    #: The first response that was accepted.
    callback: Call | None = None
    #: The response, then the follow-ups, as they are now.
    messages: list[Json] = field(default_factory=list)
    _called: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def text(self) -> str:
        return plain_text(*self.messages)

    @property
    def private(self) -> bool:
        return bool(self.messages) and all(message["flags"] & EPHEMERAL for message in self.messages)

    @property
    def public_text(self) -> str:
        """The part of `text` that the whole channel sees."""
        return plain_text(*(message for message in self.messages if not message["flags"] & EPHEMERAL))

    @property
    def form(self) -> Json | None:
        return self.callback.body["data"] if self.callback and self.callback.body["type"] == FORM else None

    @property
    def choices(self) -> list[str]:
        assert self.callback
        return [choice["name"] for choice in self.callback.body["data"]["choices"]]

    @property
    def answer(self) -> Call | None:
        """The first accepted request that does more than defer, or than say that a follow-up is coming."""
        for call in self.calls:
            deferring = call is self.callback and call.body["type"] in (DEFER, DEFER_UPDATE)
            only_done = is_done_note(call.body.get("data") or call.body)
            if call.status < 400 and call.method in ("POST", "PATCH") and not deferring and not only_done:
                return call
        return None

    async def acknowledged(self, patience: float = 60) -> Call:
        async with asyncio.timeout(patience):
            while not self.callback:
                await self.called(len(self.calls) + 1)
        return self.callback

    async def answered(self, patience: float = 60) -> Call:
        async with asyncio.timeout(patience):
            while not self.answer:
                await self.called(len(self.calls) + 1)
        return self.answer

    async def shows(self, words: str, patience: float = 60) -> None:
        """Wait until the bot has said this in one of its replies."""
        try:
            async with asyncio.timeout(patience):
                while words not in self.text:
                    await self.called(len(self.calls) + 1)
        except TimeoutError:
            raise AssertionError(f"{words!r} is not in {self.text!r}") from None

    async def called(self, times: int, patience: float = 60) -> None:
        """Wait until the bot has made this many requests, accepted or not."""
        async with asyncio.timeout(patience):
            while len(self.calls) < times:
                self._called.clear()
                await self._called.wait()

    def record(self, method: str, path: str, body: Json, status: int) -> None:
        self.calls.append(call := Call(method, path, body, status, perf_counter() - self.sent_at))
        if path.endswith("/callback") and status < 400:
            self.callback = call
        self._called.set()
