"""Rate limits."""


class Allowance:
    """A token bucket that holds `burst` and refills at `rate` a second."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._then = burst, 0.0

    def take(self, now: float, amount: float = 1) -> bool:
        self._left = min(self._burst, self._left + max(0, now - self._then) * self._rate)
        self._then = now
        if self._left < amount:
            return False
        self._left -= amount
        return True
