"""Acknowledgements, which keep an honest party from playing on a fork.

A party acknowledges a position by signing an `ack` there, or any message at that position or a later one. If a cheat
sent different messages to different parties, their positions differ, and at most one gets every acknowledgement.
"""

from collections import defaultdict
from collections.abc import Callable

from p2p.judge.header import Party
from p2p.judge.message import Kind, Message
from p2p.party.chain import Chain

_KEPT = 3  # of each party's latest, some of which may be for positions that we have not reached


class Acks:
    """Collects the parties' acknowledgements, and moves the chain's `final` height up to where it has them all."""

    def __init__(self, chain: Chain, party: Party, save: Callable[[bytes], None]) -> None:
        self._chain, self._party, self._save = chain, party, save
        self._acks: dict[Party, list[Message]] = defaultdict(list)  # the latest last
        self.proof: list[Message] = []  # the signatures that made the final position so

    @property
    def missing(self) -> tuple[Party, ...]:
        """Whose acknowledgement the speakers at our position still wait for."""
        chain, round = self._chain, self._chain.judge.round
        if not (round and round.needs_acks) or chain.final == chain.height:
            return ()
        return tuple(party for party in chain.judge.parties if self.reached(party) < chain.height)

    @property
    def is_due(self) -> bool:
        """Whether we have yet to acknowledge our position.

        We do so even if we know it to be final: after we have lost our journal, others may still need our signature.
        We do not while a convict is in, since its ballot may take the place of the last step.
        """
        chain, round = self._chain, self._chain.judge.round
        return bool(round and round.needs_acks) and self.reached(self._party) < chain.height and not chain.has_convict

    def reached(self, party: Party) -> int:
        """The height up to which this party has acknowledged our chain. One that plays alone need not."""
        if self._chain.judge.parties == (party,) == (self._party,):
            return self._chain.height
        signature = self.signature(party)
        return self._chain.heights[signature.position] if signature else 0

    def signature(self, party: Party) -> Message | None:
        """The furthest that this party has signed on our chain."""
        chain = self._chain
        heights, last = chain.heights, chain.last_signed.get(party)
        if last and chain.checked <= heights[last.position] < chain.height:
            last = None  # a mix that may yet prove false, and then we could neither keep it nor pass it on
        for ack in reversed(self._acks[party]):
            if ack.position in heights:
                return last if last and last.position > ack.position else ack
        return last

    def receive(self, ack: Message) -> bool:
        """Returns whether it is news."""
        held = self._acks[ack.party]
        if ack.body or ack in held:
            return False
        self._chain.cross_check(ack)  # it counts even if it convicts its party, since others may have counted it
        every = sorted([*held, ack], key=lambda each: each.position)
        # A cheat must not be able to crowd out the one that counts, with some for positions that never come.
        on_our_chain = [each for each in every if each.position in self._chain.heights]
        held[:] = [each for each in every if each in on_our_chain[-1:] or each in every[-_KEPT:]]
        return ack in held

    def update(self, at_most: int) -> bool:
        """Call this whenever the chain has moved, or an acknowledgement has come. Returns whether more is final."""
        chain, parties = self._chain, self._chain.judge.parties
        height = min(at_most, chain.checked)
        for party in parties:
            if height <= chain.final:
                return False
            height = min(height, self.reached(party))
        if height <= chain.final:
            return False
        chain.final = height
        self.proof = [each for each in map(self.signature, parties) if each and each.kind is Kind.ACK]
        for ack in self.proof:
            if ack.party != self._party:
                self._save(ack.raw)  # so that after a crash we can still pass them on
        return True
