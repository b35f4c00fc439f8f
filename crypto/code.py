"""A private channel from a short shared code: SPAKE2, then ChaCha20-Poly1305 with a counter each way.

The code never travels, and whoever lacks it gets one guess for each handshake.
"""

from itertools import count

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from crypto.group import Invalid
from crypto.hashing import digest


class CodeChannel:
    """Send `opening`, give the other side's to `accept`, and then `seal` and `open`."""

    def __init__(self, code: str, *, host: bool) -> None:
        from spake2 import SPAKE2_A, SPAKE2_B  # slow to load, and a game against bots never needs it

        self._host = host
        self._spake = (SPAKE2_B if host else SPAKE2_A)(code.encode(), idA=b"nodealer guest", idB=b"nodealer host")
        self.opening: bytes = self._spake.start()
        self._sent, self._opened = count(), count()

    def accept(self, opening: bytes) -> None:
        if len(opening) != len(self.opening):
            raise Invalid("not a SPAKE2 message")
        try:
            key = self._spake.finish(opening)
        except Exception as error:  # the library refuses bad points with several unrelated types
            raise Invalid("not a SPAKE2 message") from error
        self._sealer = ChaCha20Poly1305(digest("door", key, int(self._host)))
        self._opener = ChaCha20Poly1305(digest("door", key, int(not self._host)))

    def seal(self, data: bytes) -> bytes:
        return self._sealer.encrypt(next(self._sent).to_bytes(12), data, None)

    def open(self, data: bytes) -> bytes:
        try:
            return self._opener.decrypt(next(self._opened).to_bytes(12), data, None)
        except InvalidTag:
            raise Invalid("sealed under another code") from None
