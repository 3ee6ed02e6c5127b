"""The stand-in's gateway: sessions that outlive their sockets, so that they can be resumed."""

import asyncio
import json
from collections import deque
from collections.abc import Collection
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.harness.loopback import payloads
from tests.harness.loopback.payloads import Json

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


class Session:
    def __init__(self, id: str, socket: web.WebSocketResponse) -> None:
        self.id = id
        self.socket: web.WebSocketResponse | None = socket
        self._sequence = 0
        self._recent: deque[tuple[int, str]] = deque(maxlen=1000)

    async def dispatch(self, event: str, data: Json) -> None:
        """Send an event, or keep it for when the session resumes."""
        self._sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self._sequence, "d": data})
        self._recent.append((self._sequence, frame))
        if self.socket is not None:
            with suppress(ConnectionError):
                await self.socket.send_str(frame)

    async def resume(self, socket: web.WebSocketResponse, seen: int) -> None:
        self.socket = socket
        for frame in [frame for sequence, frame in self._recent if sequence > seen]:
            await socket.send_str(frame)
        await self.dispatch("RESUMED", {})


class Gateway:
    def __init__(self, guilds: Collection[int]) -> None:
        self.guilds = guilds
        self.shard_count = 1
        self.shards: dict[int, Session] = {}
        self.identifies = self.resumes = 0
        self._changed = asyncio.Condition()
        self._transports: dict[web.WebSocketResponse, asyncio.Transport | None] = {}

    def shard_of(self, guild: int | None) -> int:
        return ((guild or 0) >> 22) % self.shard_count

    async def identified(self, times: int) -> None:
        """Wait until there have been this many logins, by any shards."""
        async with self._changed:
            await self._changed.wait_for(lambda: self.identifies >= times)

    async def drop(self, shard: int = 0, code: int = 4000) -> None:
        """Close a shard's socket. With the default code, the bot should resume."""
        session = self.shards[shard]
        socket, session.socket = session.socket, None
        if socket is not None:
            # `close()` would hang up without waiting for the reply, and the bot could miss the code.
            await socket.send_frame(code.to_bytes(2), WSMsgType.CLOSE)

    async def cut(self, shard: int = 0) -> None:
        """Break a shard's connection with no goodbye, as a network would."""
        session = self.shards[shard]
        socket, session.socket = session.socket, None
        if socket is not None and (transport := self._transports[socket]):
            transport.abort()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        self._transports[socket] = request.transport
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            if frame.type is WSMsgType.TEXT:
                with suppress(ConnectionError):
                    await self._receive(socket, frame.json(), f"ws://{request.host}/")
        return socket

    async def _receive(self, socket: web.WebSocketResponse, frame: Json, url: str) -> None:
        if frame["op"] == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif frame["op"] == IDENTIFY:
            await self._identify(socket, frame["d"].get("shard", [0, 1]), url)
        elif frame["op"] == RESUME:
            sessions = {session.id: session for session in self.shards.values()}
            if session := sessions.get(frame["d"]["session_id"]):
                self.resumes += 1
                await session.resume(socket, frame["d"]["seq"])
            else:
                await socket.send_json({"op": INVALID_SESSION, "d": False})

    async def _identify(self, socket: web.WebSocketResponse, shard: list[int], url: str) -> None:
        number, self.shard_count = shard
        session = self.shards[number] = Session(f"{number}-{self.identifies}", socket)
        guilds = [guild for guild in self.guilds if self.shard_of(guild) == number]
        ready = {
            "session_id": session.id,
            "resume_gateway_url": url,
            "shard": shard,
            "user": payloads.user(payloads.APPLICATION),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
        }
        await session.dispatch("READY", ready)
        for guild in guilds:
            await session.dispatch("GUILD_CREATE", payloads.guild(guild))
        async with self._changed:
            self.identifies += 1
            self._changed.notify_all()
