"""How often each of many callers did something lately."""

import time
from collections import Counter
from collections.abc import Hashable
from threading import Lock


class Rate:
    """Counts start afresh with each period, so that they cannot pile up."""

    def __init__(self, most: int, seconds: int) -> None:
        self._most, self._seconds = most, seconds
        self._counts, self._start, self._counting = Counter[Hashable](), time.monotonic(), Lock()

    def note(self, caller: Hashable, times: int = 1) -> None:
        with self._counting:
            if time.monotonic() > self._start + self._seconds:
                self._counts, self._start = Counter(), time.monotonic()
            if times:
                self._counts[caller] += times

    def is_spent(self, caller: Hashable) -> bool:
        self.note(caller, 0)
        return self._counts[caller] >= self._most
