"""Where on our chain a ballot stands, when a cheat has signed twice and the voters may be on different branches.

docs/agreement.md gives the rules, under "Forks".
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from p2p.judge.events import Reason
from p2p.judge.header import Party
from p2p.judge.message import Message, Position
from p2p.party.acks import Acks
from p2p.party.attempts import Attempts
from p2p.party.ballots import Ballots
from p2p.party.chain import Chain
from p2p.party.status import Peer


@dataclass
class Forks:
    """Finds a position that all the voters have in common, and keeps it from being buried under final steps."""

    chain: Chain
    acks: Acks
    ballots: Ballots
    attempts: Attempts
    peers: Mapping[Party, Peer]
    party: Party

    @property
    def most_final(self) -> int:
        """The height beyond which nothing may become final for now, since a ballot could take its place.

        That holds even for a void attempt in which we have voted: another voter may already hold every vote.
        """
        chain, votes_for = self.chain, self.ballots.votes_for
        ours = self.attempts.ours()
        voted_at = [each.position for each in ours if self.party in votes_for(each.position, each.ballot)]
        positions = [self.attempts.halted_at, *voted_at]
        return min((chain.heights[each] for each in positions if each and each in chain.heights), default=chain.height)

    def ballot_height(self) -> int:
        """Where we have halted, or else the end of our chain, unless what some party has signed shows a fork below."""
        chain = self.chain
        chain.check_deferred()
        if halted_at := self.attempts.halted_at:
            return chain.heights.get(halted_at, chain.height)
        if not (doubtful := [each for each in chain.doubtful_heights() if each >= self.acks.acknowledged]):
            return chain.height
        possible_voters = self._possible_voters()  # nobody else needs a place in common with us
        heights = [chain.height]
        attempts = [each for each in self.attempts if not possible_voters.isdisjoint(each.halts)]
        reported = {peer.position for peer in self.peers.values() if peer.party in possible_voters and peer.position}
        for position in {each.position for each in attempts} | reported:
            if position not in chain.heights and position.slot <= chain.judge.position.slot:  # on another branch
                heights += [each for each in doubtful if chain.positions[each].slot < position.slot][-1:]
        for position in {each.position for each in attempts if each.ballot.gives(Reason.CONVICTED)}:
            if chain.heights.get(position) in doubtful and self._could_go_on_at(position, possible_voters):
                heights.append(chain.heights[position])
        return min(heights)

    def to_repeat(self) -> Iterator[Message]:
        """What shows the others the way: acknowledgements that rule a fork out, and our latest halt at one."""
        chain = self.chain
        if not chain.doubtful_heights():
            return
        if (acknowledged := self.acks.acknowledged) > chain.final:
            yield from self.acks.signatures(acknowledged)
        if (height := self.ballot_height()) < chain.height:
            at_the_fork = [each for each in self.attempts.ours() if each.position == chain.positions[height]]
            yield from (each.halts[self.party] for each in at_the_fork[-1:])

    def _possible_voters(self) -> set[Party]:
        return set(self.chain.judge.parties).difference(self.ballots.proven_outs(self.chain.judge))

    def _could_go_on_at(self, fork: Position, voters: set[Party]) -> bool:
        """A conviction or leave from above a fork does not hold there, so only a majority can drop its party."""
        judge = self.chain.judge
        left = {party for party, leave in self.ballots.leaves.items() if leave.position.slot <= fork.slot}
        unproven = set(judge.parties).difference(voters, left, self.chain.convicted_at(fork))
        return not unproven or self.ballots.is_majority(judge, voters)
