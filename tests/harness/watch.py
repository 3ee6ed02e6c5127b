"""Everything that fails a test without the test asking."""

import logging
import traceback
from collections.abc import Iterator

from discord.app_commands import AppCommandError
from simcord import Env

from rules.errors import RulesError
from tests.harness import limits


class Watch(logging.Handler):
    """Collects errors from the log and faults from simcord's records, and gives each out once."""

    def __init__(self, env: Env) -> None:
        super().__init__(logging.ERROR)
        self._env = env
        self._logged: list[str] = []
        self._interactions = self._requests = self._errors = 0

    def emit(self, record: logging.LogRecord) -> None:
        self._logged.append(self.format(record))

    def errors(self) -> Iterator[str]:
        """What the bot logged as an error or left uncaught, and whom it left waiting."""
        logged, self._logged = self._logged, []
        yield from logged

        raised, self._errors = self._env.errors_since(self._errors), self._env.error_cursor
        for error in raised:
            # simcord also records what reaches the bot's error handlers, which log it if it's a fault.
            if not isinstance(error, AppCommandError | RulesError):
                yield "".join(traceback.format_exception(error))

        interactions = list(self._env.backend.interactions.values())
        new, self._interactions = interactions[self._interactions :], len(interactions)
        for interaction in new:
            if not interaction.responded or interaction.loading:
                yield f"An interaction was left unanswered: {interaction}"

    def bad_requests(self) -> Iterator[str]:
        new, self._requests = self._env.http_requests[self._requests :], len(self._env.http_requests)
        for request in new:
            yield from limits.faults(request.method, request.path, request.json)
