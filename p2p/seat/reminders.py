"""After a restart, a seat asks the others what it last signed. Their answers are *reminders*.

Its journal may come from a backup and lack those messages. Signing different ones would convict it of cheating.
"""

from collections.abc import Collection, Mapping
from math import inf

from engine.contract import Seat
from p2p.judge.message import STEP_KINDS, Kind, Message
from p2p.seat.history import History
from p2p.seat.status import HEARTBEAT, Peer, Reminder
from p2p.seat.voting import Voting
from p2p.wire import limits

_STRAGGLERS = 3 * HEARTBEAT  # less than the least patience, or a cheat could make us overdue by never answering


class Reminders:
    """Answers the peers that have restarted. After our own restart, says when enough have answered for us to sign."""

    def __init__(self, history: History, voting: Voting, seat: Seat) -> None:
        self._history, self._voting, self._seat = history, voting, seat
        self.unanswered: set[Seat] = set()
        self._go_on_at = inf

    def ask_everyone(self) -> None:
        self.unanswered = set(self._history.judge.seats) - {self._seat}

    def is_reminded(self, now: float) -> bool:
        """Every seat has answered, or a majority has and the rest have had their time."""
        if self.unanswered:
            voters = self._voting.voters - self._voting.proven_outs.keys()
            if self._voting.has_quorum(voters - self.unanswered):
                self._go_on_at = min(self._go_on_at, now + _STRAGGLERS)
            if now >= self._go_on_at or self.unanswered.isdisjoint(voters):
                self.unanswered = set()
        return not self.unanswered

    def for_peers(self, peers: Mapping[Seat, Peer], now: float) -> tuple[Reminder, ...]:
        return tuple(
            Reminder(
                peer.status.run, tuple(each.raw for each in self._latest(seat) if len(each.raw) <= limits.MESSAGE_BYTES)
            )
            for seat, peer in peers.items()
            if peer.status and self._seat in peer.status.asks and peer.is_reachable(now)
        )

    def _latest(self, seat: Seat) -> Collection[Message]:
        """Its last message in a step, its last halt, its last vote and its leave."""
        history, voting = self._history, self._voting
        blocks = (list(history.judge.heard.values()), *reversed(history.blocks))
        signed = [message for block in blocks for message in block if message.seat == seat]
        halts = sorted(voting.halts.get(seat, {}).values(), key=lambda halt: len(halt.ballot.voters))
        votes = [*reversed(voting.votes.get(seat, ())), *(each for each in signed if each.kind is Kind.VOTE)]
        steps = [message for message in signed if message.kind in STEP_KINDS]
        leave = voting.leaves.get(seat)
        return [*steps[:1], *(halt.message for halt in halts[:1]), *votes[:1], *([leave] if leave else [])]
