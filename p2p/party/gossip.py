"""Getting every message to every party: directly, by way of another party, or again when a status shows a gap."""

from collections.abc import Callable, Iterator
from itertools import islice

from p2p.judge.header import Party
from p2p.judge.message import Message
from p2p.party.acks import Acks
from p2p.party.chain import Chain, is_ballot
from p2p.party.status import SILENCE, Peer, Status
from p2p.wire import limits
from p2p.wire.rate import Allowance

_IN_FLIGHT = 0.25  # seconds for which a new message is taken to be on its way to the others too
_REPAIR_PACKETS = 160
_LEAST_RELAYED = 8 * limits.KIB  # what a small packet counts as


class Gossip:
    """Decides which packets go to which peer.

    A link may lose any packet. Each peer's status says what it holds, and we send it what it lacks.
    """

    def __init__(
        self, chain: Chain, acks: Acks, party: Party, send: Callable[[Party, bytes], None], now: float
    ) -> None:
        self._chain, self._acks, self._send = chain, acks, send
        others = [other for other in chain.judge.parties if other != party]
        self.peers = {other: Peer(other, now, now) for other in others}  # including parties that are out
        self._repairs = {other: Allowance(2, 4) for other in others}
        # Cheats could otherwise use up, through us, the packets that a peer takes from us in a second.
        self._relayed = {other: Allowance(limits.RELAYED_BYTES_A_SECOND, 2 * limits.MIB) for other in others}
        self._recent: dict[bytes, float] = {}

    def hears(self, now: float) -> tuple[Party, ...]:
        return tuple(party for party, peer in self.peers.items() if now - peer.linked_at < SILENCE)

    def broadcast(self, message: Message, now: float) -> None:
        for party, peer in self.peers.items():
            if party in self._chain.judge.parties or peer.is_reachable(now):
                self._send(party, message.raw)

    def spread(self, message: Message, sender: Party | None, now: float) -> None:
        """Sends our own message to all, or passes another's on to those who have no link to its party."""
        if self.peers:
            self._recent[message.signature] = now
        if sender is None:
            return self.broadcast(message, now)
        allowance = self._relayed.get(message.party)
        if not (allowance and allowance.take(now, max(len(message.raw), _LEAST_RELAYED))):
            return None
        for party, peer in self.peers.items():
            cut_off = peer.status and message.party not in peer.status.hears
            if cut_off and party not in (sender, message.party) and now - peer.linked_at < SILENCE:
                self._send(party, message.raw)
        return None

    def spread_evidence(self, now: float) -> None:
        for peer in self.peers.values():
            for party, conviction in self._chain.convictions.items():
                if peer.is_reachable(now) and not (peer.status and party in peer.status.convicted):
                    self._send(peer.party, conviction.raw)

    def repair(self, peer: Peer, now: float, *, new_link: bool) -> None:
        """Sends a peer what its latest status shows that it lacks."""
        self._recent = {signature: then for signature, then in self._recent.items() if now - then < _IN_FLIGHT}
        if not peer.status or peer.status.over:
            return
        lacking = islice(self._lacking(peer, peer.status), _REPAIR_PACKETS)
        packets = {each.raw: None for each in lacking if new_link or each.signature not in self._recent}
        if packets and self._repairs[peer.party].take(now):
            for packet in packets:
                self._send(peer.party, packet)

    def _lacking(self, peer: Peer, status: Status) -> Iterator[Message]:
        chain, judge = self._chain, self._chain.judge
        assert peer.position
        its_final = chain.heights.get(status.final.position)
        if not judge.round and peer.position not in chain.heights:
            yield from chain.blocks[-1]  # a complete last step ends the game, even if a ballot replaced it there
        if peer.position in chain.heights:
            blocks = chain.blocks[chain.heights[peer.position] :]
        elif peer.position.slot > judge.position.slot and peer.party in judge.parties and not chain.is_over:
            if its_final is not None and its_final < chain.final:  # its branch may be a cheat's
                yield from self._acks.proof
            return  # it is ahead, and will send us its chain
        elif its_final is not None:  # a fork: our side of it shows who signed twice
            blocks = chain.blocks[its_final:]
        else:  # it went on after another ballot, and ours show who voted for both
            blocks = list(filter(is_ballot, chain.blocks))
        yield from (message for block in blocks for message in block)
        level = peer.position == judge.position
        yield from (message for party, message in judge.heard.items() if not (level and party in status.heard))
        if its_final is None or its_final < chain.final:
            yield from self._acks.proof
        for party in status.missing if level else ():
            if signature := self._acks.signature(party, chain.height):
                yield signature
