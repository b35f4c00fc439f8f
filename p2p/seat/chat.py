"""Chat at a table. It is sent inside each status, and never reaches the journal or the transcript."""

from collections import deque
from collections.abc import Callable

from engine.contract import Seat
from engine.text import Problem
from p2p.notices import Notice, Said
from p2p.seat.status import CHAT_LINES, NumberedLine, Peer, Status
from p2p.wire import limits
from p2p.wire.names import clean
from p2p.wire.rate import Allowance


class TableChat:
    """Holds our latest lines for the next status, and tells our player of the new lines in a peer's."""

    def __init__(self, seat: Seat, tell: Callable[[Notice], None]) -> None:
        self._seat, self._tell = seat, tell
        self.lines: deque[NumberedLine] = deque(maxlen=CHAT_LINES)  # our latest
        self._allowance = Allowance(limits.CHATS_A_SECOND, CHAT_LINES)

    def say(self, text: str, now: float) -> bool:
        """Returns whether there is a new line to send."""
        if len(text) > limits.CHAT_LENGTH or len(text := clean(text)) > limits.CHAT_LENGTH:
            raise Problem("A line of chat has at most {limit} characters.", limit=limits.CHAT_LENGTH)
        if not self._allowance.take(now):
            raise Problem("That is too much chat at once. Wait a second.")
        if text:
            self.lines.append(NumberedLine(self.lines[-1].number + 1 if self.lines else 1, text))
            self._tell(Said(self._seat, text))
        return bool(text)

    def hear(self, peer: Peer, status: Status, before: Status | None, now: float) -> None:
        last = before.chat[-1].number if before and before.chat else 0
        for line in status.chat:
            if line.number > last and peer.chats.take(now):
                self._tell(Said(peer.seat, clean(line.text)))
