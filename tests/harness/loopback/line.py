"""A network between the bot and PostgreSQL that can fail."""

import asyncio
from contextlib import suppress

from sqlalchemy import make_url


class Line:
    """A relay to the test's PostgreSQL server that can be cut, or go silent."""

    def __init__(self, url: str) -> None:
        self.target = make_url(url)
        self.cut_at: bytes | None = None
        self.silent = False
        self._ends: list[asyncio.StreamWriter] = []

    async def open(self) -> str:
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        near = self.target.set(host="127.0.0.1", port=self._server.sockets[0].getsockname()[1])
        return near.update_query_dict({"sslmode": "disable"}).render_as_string(hide_password=False)

    def cut(self) -> None:
        for end in self._ends:
            end.close()

    async def aclose(self) -> None:
        self.cut()
        self._server.close()

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection(self.target.host, self.target.port or 5432)
        self._ends += writer, far_writer
        with suppress(asyncio.CancelledError, ConnectionError):
            await asyncio.gather(self._pump(reader, far_writer), self._pump(far_reader, writer))

    async def _pump(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while data := await reader.read(65536):
            if self.cut_at and self.cut_at in data:
                self.cut()
            elif not self.silent:
                writer.write(data)
        writer.close()
