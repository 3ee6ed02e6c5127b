"""Long sums, done in a process of their own.

A process, unlike a thread, can be stopped, and its arithmetic doesn't hold our interpreter's lock.
"""

import asyncio
import gc
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rules.errors import RulesError

Q = TypeVar("Q")
A = TypeVar("A")

#: Where processors are few, the tables that are playing come first.
_NICENESS = 5


class Worker:
    """Each has its own queue, so that no quick question waits behind another worker's slow ones."""

    def __init__(self, name: str, *, at_once: int, too_slow: str, least_time: float = 0) -> None:
        """A question that has less than `least_time` left when its turn comes is refused."""
        # Each thread only waits for one child process.
        self._waiters = ThreadPoolExecutor(max_workers=at_once, thread_name_prefix=name)
        self._too_slow, self._least_time = too_slow, least_time

    async def ask(self, work: Callable[[Q], A], question: Q, until: float) -> A:
        """`work` is a module's function, and `until` is by `time.monotonic`."""
        return await asyncio.get_running_loop().run_in_executor(
            self._waiters, self._wait, work, question, until
        )

    def _wait(self, work: Callable[[Q], A], question: Q, until: float) -> A:
        left = until - time.monotonic()
        if left <= self._least_time:
            raise RulesError("I'm busy with other long sums. Ask again in a moment.")
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                input=pickle.dumps((work, question)),
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                timeout=left,
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise RulesError(self._too_slow) from None
        answer: A | RulesError = pickle.loads(child.stdout)
        if isinstance(answer, RulesError):
            raise answer
        return answer


def serve() -> None:
    """The child's side: one question in, one answer out."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    work, question = pickle.load(sys.stdin.buffer)
    try:
        answer = work(question)
    except RulesError as error:
        answer = RulesError(error.message, excerpt=error.excerpt)
    pickle.dump(answer, sys.stdout.buffer)
    # The answer is read once this process ends, and collecting its objects first takes half a second.
    gc.freeze()
