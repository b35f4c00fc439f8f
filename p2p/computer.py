"""What the nodes of one computer share: a player's own node, and those that it runs for guests' phones."""

import secrets
from threading import Lock
from time import monotonic

from crypto.signing import SigningKey
from p2p.wire.limits import GUESS_INTERVAL


class GuessLimit:
    """Whoever poses as the host gets one guess at the code from each hello. All of a computer's nodes share this."""

    def __init__(self) -> None:
        self._lock, self._next = Lock(), 0.0

    def take(self) -> bool:
        with self._lock:
            if allowed := monotonic() >= self._next:
                self._next = monotonic() + GUESS_INTERVAL
            return allowed

    def give_back(self) -> None:
        """The other side knew the code, so it was not guessing."""
        self._next = 0.0


class Computer:
    """It vouches for its nodes' seats, and knows them all, so each node can check a header's claims about it."""

    def __init__(self, seed: bytes) -> None:
        self.seed, self.key = seed, SigningKey(seed).public
        self.token = secrets.token_bytes(32)  # tells two running nodes of one home apart
        self.guesses = GuessLimit()
        self._lock = Lock()
        self._offers: dict[bytes, bytes | None] = {}  # each signing key, and the table at which it has been used

    def offer(self, signing_key: bytes, table: bytes | None = None) -> None:
        with self._lock:
            self._offers[signing_key] = table

    def withdraw(self, signing_key: bytes) -> None:
        with self._lock:
            self._offers.pop(signing_key, None)

    def offered_for(self, table: bytes) -> set[bytes]:
        with self._lock:
            return {key for key, used_at in self._offers.items() if used_at in (None, table)}
