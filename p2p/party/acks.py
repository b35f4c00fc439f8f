"""Acknowledgements, which keep an honest party from playing on a fork.

A party acknowledges a position by signing an `ack` there, or a step's message there. If a cheat sent different messages
to different parties, their positions differ, and at most one gets every acknowledgement.
"""

from collections import defaultdict
from collections.abc import Callable
from math import inf

from p2p.judge.header import Party
from p2p.judge.message import Kind, Message, Position
from p2p.party.chain import Chain

_KEPT = 3  # of each party's latest for positions that are not on our chain


class Acks:
    """Collects the parties' acknowledgements, and moves the chain's `final` height up to where it has them all."""

    def __init__(self, chain: Chain, party: Party, save: Callable[[bytes], None]) -> None:
        self._chain, self._party, self._save = chain, party, save
        self._acks: dict[Party, dict[Position, Message]] = defaultdict(dict)
        self.proof: list[Message] = []  # the signatures that made the final position so

    @property
    def missing(self) -> tuple[Party, ...]:
        """Whose acknowledgement the speakers at our position still wait for."""
        chain, round = self._chain, self._chain.judge.round
        if not (round and round.needs_acks) or chain.final == chain.height:
            return ()
        return tuple(party for party in chain.judge.parties if not self.signature(party, chain.height))

    @property
    def is_due(self) -> bool:
        """Whether we have yet to acknowledge our position.

        We do so even if we know it to be final: after we have lost our journal, others may still need our signature.
        We do not while a convict is in, since its ballot may take the place of the last step.
        """
        chain, round = self._chain, self._chain.judge.round
        if not (round and round.needs_acks and chain.height) or chain.has_convict or self._is_alone:
            return False
        return not self.signature(self._party, chain.height)

    @property
    def acknowledged(self) -> int:
        """The greatest height that every party has acknowledged. It is above `final` while a ballot holds that back.

        A signature further along does not count. It may be on a branch that the others cannot follow.
        """
        chain, known = self._chain, self._known_final
        for height in range(chain.checked, known, -1):
            if self._is_alone or all(self.signature(party, height) for party in chain.judge.parties):
                return height
        return known

    def signature(self, party: Party, height: int) -> Message | None:
        """This party's acknowledgement of the position at this height."""
        chain = self._chain
        if ack := self._acks[party].get(chain.positions[height]):
            return ack
        if height == chain.height:
            return chain.judge.heard.get(party)
        # An unchecked mix may yet prove false, and then we could neither keep it nor pass it on.
        return next((each for each in chain.blocks[height] if each.party == party and height < chain.checked), None)

    def signatures(self, height: int) -> list[Message]:
        return [each for party in self._chain.judge.parties if (each := self.signature(party, height))]

    def receive(self, ack: Message) -> bool:
        """Returns whether it is news."""
        chain, held = self._chain, self._acks[ack.party]
        if ack.body or ack.position in held:
            return False
        chain.cross_check(ack)  # it counts even if it convicts its party, since others may have counted it
        held[ack.position] = ack
        # A cheat must not be able to crowd out one that counts, with some for positions that never come.
        elsewhere = sorted(each for each in held if each not in chain.heights)
        passed = [each for each in held if chain.heights.get(each, inf) < self._known_final]
        for position in elsewhere[:-_KEPT] + passed:
            del held[position]
        return ack.position in held

    def update(self, at_most: int) -> bool:
        """Call this whenever the chain has moved, or an acknowledgement has come. Returns whether more is final."""
        chain, height = self._chain, self.acknowledged
        if min(at_most, height) <= chain.final:
            return False
        chain.final = min(at_most, height)
        self.proof = [each for each in self.signatures(height) if each.kind is Kind.ACK]
        for ack in self.proof:
            if ack.party != self._party:
                self._save(ack.raw)  # so that after a crash we can still pass them on
        return True

    @property
    def _known_final(self) -> int:
        """A transcript holds no `ack`, but our own message in it shows that we once had them all."""
        chain, spoke_at = self._chain, self._chain.spoke_as_final.get(self._party)
        return max(chain.final, chain.heights.get(spoke_at, 0)) if spoke_at else chain.final

    @property
    def _is_alone(self) -> bool:
        """A party that plays alone need not acknowledge."""
        return self._chain.judge.parties == (self._party,)
