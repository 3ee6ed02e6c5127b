"""The interpreter's settings for a process that many tables share, and giving memory back."""

import asyncio
import ctypes
import gc
import platform
import sys
import time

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
#: In the collector's own looks at young objects, of which there is one for each 25,000 more of them: the
#: growth that calls for tidying, and the growth at which it doesn't wait for long work to end.
_GROWTH, _MUCH_GROWTH = 2, 200
#: Seconds. Once it takes longer to look through the survivors, they are set aside.
_SHORT_LOOK = 0.04
#: In objects, of which these are about 40 MB. Past it, a look at everything doesn't wait for a lull.
_MOST_SET_ASIDE = 400_000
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
    """While tables are playing it looks only at what is new. What it has set aside waits for a lull."""

    def __init__(self, host: Host) -> None:
        self._host = host
        #: How many objects were frozen after the last look at everything, and how many more are now.
        self._lasting, self._set_aside = gc.get_freeze_count(), 0

    async def keep_on(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE)
            # What long work holds is not yet garbage, and to look through it is slow.
            if self._host.longest_in_flight < _SLOW or _growth() >= _MUCH_GROWTH:
                await self.tidy()

    async def tidy(self) -> None:
        slowest, self._host.slowest = self._host.slowest, 0
        has_grown = slowest > _SLOW or _growth() >= _GROWTH
        is_a_lull = not (slowest or self._host.longest_in_flight)
        if has_grown:
            remembering.forget_all()
        if self._set_aside > (0 if is_a_lull else _MOST_SET_ASIDE):
            self._collect_everything()
        elif has_grown:
            self._collect_what_is_new()
        else:
            return
        await asyncio.to_thread(_give_back)

    def _collect_what_is_new(self) -> None:
        began = time.perf_counter()
        gc.collect()
        if time.perf_counter() - began > _SHORT_LOOK:
            gc.freeze()
            self._set_aside = gc.get_freeze_count() - self._lasting

    def _collect_everything(self) -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._lasting, self._set_aside = gc.get_freeze_count(), 0


def _growth() -> int:
    """Since the last tidying. Unlike a count of blocks, this holds whichever allocator Python is using."""
    return gc.get_count()[2]


def _give_back() -> None:
    """glibc keeps what is freed in the middle of its heaps until it is asked."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
