"""Where on our chain a ballot stands, when a cheat has signed twice and the voters may be on different branches.

docs/agreement.md gives the rules, under "Forks".
"""

from dataclasses import dataclass

from p2p.judge.events import Reason
from p2p.judge.header import Party
from p2p.judge.message import Message, Position
from p2p.party.attempts import Attempt, Attempts
from p2p.party.ballots import Ballots
from p2p.party.chain import Chain
from p2p.party.requests import Requests


@dataclass
class Forks:
    """Finds a position that all the voters have in common, and keeps it from being buried under final steps."""

    chain: Chain
    ballots: Ballots
    attempts: Attempts
    requests: Requests
    party: Party

    @property
    def most_final(self) -> int:
        """The height beyond which nothing may become final for now, since a ballot could take its place.

        That holds even for a void attempt in which we have voted: another voter may already hold every vote.
        """
        chain = self.chain
        voted_at = [each.position for each in self.attempts.ours() if self._may_yet_be_carried(each)]
        positions = [self.attempts.halted_at, *voted_at]
        return min((chain.heights[each] for each in positions if each and each in chain.heights), default=chain.height)

    def ballot_height(self) -> int:
        """Where we have halted, or else the end of our chain, unless what some party has signed shows a fork below."""
        chain = self.chain
        chain.check_deferred()
        if halted_at := self.attempts.halted_at:
            return chain.heights.get(halted_at, chain.height)
        if not (doubtful := chain.doubtful_heights()):
            return chain.height
        possible_voters = self._possible_voters()  # nobody else needs a place in common with us
        heights = [chain.height]
        attempts = [each for each in self.attempts if not possible_voters.isdisjoint(each.halts)]
        requests = [each for party, each in self.requests.latest.items() if party in possible_voters]
        for position in {each.position for each in attempts} | {each.position for each in requests}:
            if position not in chain.heights and position.slot <= chain.judge.position.slot:  # on another branch
                heights += [each for each in doubtful if chain.positions[each].slot < position.slot][-1:]
        for position in {each.position for each in attempts if each.ballot.gives(Reason.CONVICTED)}:
            if chain.heights.get(position) in doubtful and self._could_go_on_at(position, possible_voters):
                heights.append(chain.heights[position])
        return min(heights)

    def to_repeat(self) -> list[Message]:
        """Our latest halt at the fork to which we have gone back. Even a void one shows the others the way."""
        chain = self.chain
        if not chain.doubtful_heights() or (height := self.ballot_height()) >= chain.height:
            return []
        at_the_fork = [each for each in self.attempts.ours() if each.position == chain.positions[height]]
        return [each.halts[self.party] for each in at_the_fork[-1:]]

    def _possible_voters(self) -> set[Party]:
        return set(self.chain.judge.parties).difference(self.ballots.proven_outs(self.chain.judge))

    def _could_go_on_at(self, fork: Position, voters: set[Party]) -> bool:
        """A conviction or leave from above a fork does not hold there, so only a majority can drop its party."""
        judge = self.chain.judge
        left = {party for party, leave in self.ballots.leaves.items() if leave.position.slot <= fork.slot}
        unproven = set(judge.parties).difference(voters, left, self.chain.convicted_at(fork))
        return not unproven or self.ballots.is_majority(judge, voters)

    def _may_yet_be_carried(self, attempt: Attempt) -> bool:
        """Whether we have voted in it, and no fellow has shown, by halting further along our chain, that it has not."""
        if self.party not in self.ballots.votes_for(attempt.position, attempt.ballot):
            return False
        fellows = self._possible_voters().intersection(attempt.voters) - {self.party}
        on_our_chain = (each for each in self.attempts if each.position in self.chain.heights)
        later = (each for each in on_our_chain if each.position.slot > attempt.position.slot)
        return all(fellows.isdisjoint(each.halts) for each in later)
