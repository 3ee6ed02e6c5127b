"""The interpreter's settings for a process that many tables share, and giving memory back."""

import asyncio
import ctypes
import gc
import platform
import sys

from bot.interactions.host import Host
from rules import remembering

#: Seconds for which a busy thread may keep the interpreter from the event loop. An attack asks for it
#: dozens of times, and would wait Python's usual 5 ms for each.
_SWITCH_INTERVAL = 0.0005
#: The collector stops every thread. By itself it looks only at young objects, which takes a few
#: milliseconds. In the middle of a large import, a look at all of them would take a third of a second.
_THRESHOLDS = 5_000, 3, 1_000_000

#: Seconds between looks at how the process has grown.
_PAUSE = 1
#: In blocks of memory, of which 100,000 are about 8 MB and take the collector 0.1 s: the growth that calls
#: for a look at what is new, and the growth at which it looks at everything without waiting for a lull.
_GROWTH, _MUCH_GROWTH = 40_000, 600_000
#: Seconds. Work that took this long has left a few survivors all over the memory that it used, and they
#: keep it from being given back.
_SLOW = 0.25

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune() -> None:
    """For when all has been imported, which the collector then need never look at."""
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)


class Tidier:
    """While tables are playing it looks only at what is new, and sets the survivors aside until a lull."""

    def __init__(self, host: Host) -> None:
        self._host = host
        #: How many blocks there were after the last look at what was new, and at everything.
        self._tidied = self._collected = sys.getallocatedblocks()
        self._has_set_aside = False

    async def keep_on(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE)
            # What long work holds is not yet garbage, and to look through it is slow.
            if self._host.longest_in_flight < _SLOW or self._has_grown(self._collected, 10 * _MUCH_GROWTH):
                await self.tidy()

    async def tidy(self) -> None:
        slowest, self._host.slowest = self._host.slowest, 0
        has_grown = slowest > _SLOW or self._has_grown(self._tidied, _GROWTH)
        if has_grown:
            remembering.forget_all()
        is_a_lull = not (slowest or self._host.longest_in_flight)
        is_thorough = (is_a_lull and self._has_set_aside) or self._has_grown(self._collected, _MUCH_GROWTH)
        if is_thorough:
            gc.unfreeze()
        if has_grown or is_thorough:
            gc.collect()
            gc.freeze()
            self._tidied, self._has_set_aside = sys.getallocatedblocks(), not is_thorough
            if is_thorough:
                self._collected = self._tidied
            await asyncio.to_thread(_give_back)

    @staticmethod
    def _has_grown(since: int, by: int) -> bool:
        return sys.getallocatedblocks() > since + by


def _give_back() -> None:
    """glibc keeps what is freed in the middle of its heaps until it is asked."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
