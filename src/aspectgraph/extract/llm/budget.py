"""A cap on the tokens that one run spends, which requests in flight cannot overshoot."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

from aspectgraph.errors import ExtractionError


class Budget:
    """Each request first reserves the most that it could cost."""

    def __init__(self, cap: int) -> None:
        self.cap, self.sent, self.received = cap, 0, 0
        self._reserved, self._changed = 0, Condition()

    @contextmanager
    def reserve(self, most: int) -> Iterator[None]:
        """Wait until the request fits, or stop the run if it never will."""
        with self._changed:
            while self.sent + self.received + self._reserved + most > self.cap:
                if not self._reserved:
                    raise ExtractionError(
                        f"{self.sent + self.received:,} tokens are spent, and the next request, of up to {most:,}, "
                        f"could pass the cap of {self.cap:,}. Nothing is lost: run the same command to spend as much "
                        "again, or raise --token-cap."
                    )
                self._changed.wait()
            self._reserved += most
        try:
            yield
        finally:
            with self._changed:
                self._reserved -= most
                self._changed.notify_all()

    def spend(self, sent: int, received: int) -> None:
        with self._changed:
            self.sent += sent
            self.received += received
