"""How busy the workers are."""

import time

WINDOW_SECONDS = 3.0


class Load:
    def __init__(self) -> None:
        self._seconds, self._matches = 0.0, 0
        self._marks = [(time.monotonic(), 0.0, 0)] * 2  # the totals as the last two windows began

    def add(self, seconds: float, matches: int) -> None:
        """A worker has spent so long on so many matches."""
        self._seconds += seconds
        self._matches += matches
        if (now := time.monotonic()) - self._marks[1][0] > WINDOW_SECONDS:
            self._marks = [self._marks[1], (now, self._seconds, self._matches)]

    def lately(self) -> tuple[float, float]:
        """The mean number of busy workers, and of matches a second."""
        since, seconds, matches = self._marks[0]
        span = time.monotonic() - since or WINDOW_SECONDS
        return (self._seconds - seconds) / span, (self._matches - matches) / span
