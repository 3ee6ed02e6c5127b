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
#: In blocks of memory, of which 100,000 are about 8 MB: the growth that empties the caches, and the growth
#: at which the collector looks at everything without waiting for a lull.
_GROWTH, _MUCH_GROWTH = 100_000, 400_000
#: Seconds. A command that took this long may have left large buffers behind, which no count of blocks shows.
_SLOW = 0.25


def tune() -> None:
    """For when all has been imported, which the collector then need never look at."""
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)


class Tidier:
    def __init__(self, host: Host) -> None:
        self._host = host
        #: How many blocks there were after each.
        self._emptied = self._collected = sys.getallocatedblocks()
        self._has_garbage = False

    async def keep_on(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE)
            # What long work holds is not yet garbage, and to look through it is slow.
            if self._host.longest_in_flight < _SLOW or self._has_grown(self._collected, 10 * _MUCH_GROWTH):
                await self.tidy()

    async def tidy(self) -> None:
        slowest, self._host.slowest = self._host.slowest, 0
        empties = self._has_grown(self._emptied, _GROWTH)
        if empties:
            remembering.forget_all()
            self._has_garbage = True
        is_a_lull = not (slowest or self._host.longest_in_flight)
        collects = (self._has_garbage and is_a_lull) or self._has_grown(self._collected, _MUCH_GROWTH)
        if collects:
            gc.collect()
            self._collected, self._has_garbage = sys.getallocatedblocks(), False
        if empties or collects:
            self._emptied = sys.getallocatedblocks()
        if empties or collects or slowest > _SLOW:
            await asyncio.to_thread(_give_back)

    @staticmethod
    def _has_grown(since: int, by: int) -> bool:
        return sys.getallocatedblocks() > since + by


def _give_back() -> None:
    """glibc keeps what is freed in the middle of its heaps until it is asked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
