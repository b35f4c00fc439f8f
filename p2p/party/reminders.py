"""After a restart, a party asks the others what it last signed. Their answers are *reminders*.

Its journal may come from a backup and lack those messages. Signing different ones would convict it of cheating.
"""

from collections.abc import Mapping
from math import inf

from p2p.judge.header import Party
from p2p.judge.message import STEP_KINDS, Message
from p2p.party.attempts import Attempts
from p2p.party.ballots import Ballots
from p2p.party.chain import Chain
from p2p.party.requests import Requests
from p2p.party.status import HEARTBEAT, Peer, Reminder
from p2p.wire import limits

WAIT_FOR_STRAGGLERS = 3 * HEARTBEAT  # with no limit, a cheat could make us overdue by never answering
_ANSWERS = 8  # of its latest halts and declines


class Reminders:
    """Answers the peers that have restarted. After our own restart, says when enough have answered for us to sign."""

    def __init__(self, chain: Chain, ballots: Ballots, attempts: Attempts, requests: Requests, party: Party) -> None:
        self._chain, self._ballots, self._attempts, self._requests = chain, ballots, attempts, requests
        self._party = party
        self.unanswered: set[Party] = set()
        self._go_on_at = inf

    def ask_everyone(self) -> None:
        self.unanswered = set(self._chain.judge.parties) - {self._party}

    @property
    def lacks_a_majority(self) -> bool:
        """Whether too few have answered since our restart. Others who have restarted are then waiting too."""
        return bool(self.unanswered) and self._go_on_at == inf

    def is_reminded(self, now: float) -> bool:
        """Whether every party has answered, or a majority has and the rest have had their time."""
        if self.unanswered:
            judge = self._chain.judge
            sound = self._attempts.staying.difference(self._ballots.proven_outs(judge))
            if self._ballots.has_quorum(judge, sound - self.unanswered):
                self._go_on_at = min(self._go_on_at, now + WAIT_FOR_STRAGGLERS)
            if now >= self._go_on_at or self.unanswered.isdisjoint(sound):
                self.unanswered = set()
        return not self.unanswered

    def for_peers(self, peers: Mapping[Party, Peer], now: float) -> tuple[Reminder, ...]:
        return tuple(
            Reminder(
                peer.status.run,
                tuple(each.raw for each in self._latest(party) if len(each.raw) <= limits.MESSAGE_BYTES),
            )
            for party, peer in peers.items()
            if peer.status and self._party in peer.status.asks and peer.is_reachable(now)
        )

    def _latest(self, party: Party) -> list[Message]:
        """Its last message in a step, its last request, halts and declines, its votes and its leave.

        Our own last request goes with them, or a cheat could pass it one that we have withdrawn.
        """
        chain, ballots = self._chain, self._ballots
        blocks = (list(chain.judge.heard.values()), *reversed(chain.blocks))
        steps = (each for block in blocks for each in block if each.party == party and each.kind in STEP_KINDS)
        answers = [
            each for attempt in self._attempts if (each := attempt.halts.get(party) or attempt.declines.get(party))
        ]
        requests = self._requests.latest
        single = next(steps, None), requests.get(party), requests.get(self._party), ballots.leaves.get(party)
        return [*filter(None, single), *answers[-_ANSWERS:], *ballots.votes.get(party, ())]
