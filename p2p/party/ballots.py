"""The leaves and votes that a party has seen, and the ballots that they allow."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from p2p.judge.ballot import Ballot, Out
from p2p.judge.events import Reason
from p2p.judge.header import Party
from p2p.judge.judge import Judge
from p2p.judge.message import Kind, Message, Position
from p2p.party.chain import Chain
from p2p.party.journal_records import Block
from p2p.wire import limits
from p2p.wire.encoding import Malformed


class Ballots:
    """Says who can go out with a proof and which voters are enough, and finds the ballots that have every vote."""

    def __init__(self, chain: Chain, save: Callable[[bytes], None]) -> None:
        self._chain, self._save = chain, save
        self.leaves: dict[Party, Message] = {}
        self.abandons: dict[Party, Message] = {}
        self.votes: dict[Party, list[Message]] = defaultdict(list)
        self._refused: dict[Message, int] = {}  # a first vote, and the chain's revision when the judge refused it

    def receive(self, message: Message) -> bool:
        """Takes a leave, an abandon or a vote. Returns whether it is news."""
        party, judge = message.party, self._chain.judge
        if message in (self.leaves.get(party), self.abandons.get(party), *self.votes.get(party, ())):
            return False
        self._chain.cross_check(message)
        if message.kind is Kind.VOTE:
            # There is always room for a vote like another party's, or a cheat could crowd its real one out.
            alike = self._matching(self.votes, message.position, message.body)
            if news := party not in alike and (bool(alike) or len(self.votes[party]) < limits.VOTES_KEPT):
                self.votes[party].append(message)
        elif message.kind is Kind.ABANDON:
            news = self.abandons.setdefault(party, message) is message
        elif news := party not in self.leaves or (judge.is_leave(message) and not judge.is_leave(self.leaves[party])):
            self.leaves[party] = message
            self._save(message.raw)
        return news

    def proven_outs(self, judge: Judge) -> dict[Party, Out]:
        """The parties that are still in at this judge's position, and have left or been convicted."""
        leaves = (leave for party, leave in self.leaves.items() if party in judge.parties and judge.is_leave(leave))
        outs = [Out(leave.party, Reason.LEFT, leave.raw) for leave in leaves]
        outs += (judge.out_for(each) for party, each in judge.convictions.items() if party in judge.parties)
        return {out.party: out for out in outs}

    def ballot_for(self, judge: Judge, voters: Collection[Party]) -> Ballot:
        proven = self.proven_outs(judge)
        outs = (proven.get(party, Out(party, Reason.SILENT)) for party in judge.parties if party not in voters)
        return Ballot(tuple(sorted(voters)), tuple(outs))

    def has_quorum(self, judge: Judge, voters: Collection[Party]) -> bool:
        return bool(voters) and self.is_enough(judge, self.ballot_for(judge, voters))

    def is_majority(self, judge: Judge, voters: Collection[Party]) -> bool:
        """Whether these voters could drop all the others with no proof against any."""
        outs = (Out(party, Reason.SILENT) for party in judge.parties if party not in voters)
        return self.is_enough(judge, Ballot(tuple(sorted(voters)), tuple(outs)))

    def is_enough(self, judge: Judge, ballot: Ballot) -> bool:
        """Whether its voters may go on alone. We ask for most of the computers even where an older format does not."""
        voting, present = ({*map(judge.header.computer_of, each)} for each in (ballot.voters, judge.parties))
        most_computers = not ballot.gives(Reason.SILENT) or 2 * len(voting) > len(present)
        return most_computers and judge.format.has_quorum(judge.parties, ballot)

    def open_vote(self, party: Party, voters: frozenset[Party]) -> tuple[Position, Ballot] | None:
        """What the party has voted for with these voters, if that could still be carried."""
        votes = ((vote.position, ballot) for vote, ballot in self._open_votes(party) if set(ballot.voters) == voters)
        return next(votes, None)

    def votes_for(self, position: Position, ballot: Ballot) -> dict[Party, Message]:
        """The votes that we hold for this ballot."""
        return self._matching(ballot.voters, position, (self._chain.judge.format.write_ballot(ballot),))

    def complete(self) -> Iterator[Block]:
        """The ballots for which we hold every vote, and which could take their place in our chain."""
        for party in list(self.votes):
            for first, ballot in self._open_votes(party):
                if ballot.voters[:1] == (party,) and self._refused.get(first) != self._chain.revision:
                    votes = self._matching(ballot.voters, first.position, first.body)
                    if len(votes) == len(ballot.voters):
                        yield list(votes.values())

    def is_built_on(self, votes: Block) -> bool:
        """Whether a majority of these voters has carried their ballot, and has then put another of them out."""
        judge, first, parties = self._chain.judge, votes[0], [vote.party for vote in votes]
        after = first.position.after_ballot(judge.format.epoch_after(first.epoch, Ballot((*parties,), ())), first)
        for vote in (each for party in parties for each in self.votes[party] if each.position == after):
            with suppress(Malformed):
                ballot = judge.format.read_ballot(vote.parts(Kind.VOTE, 1)[0], parties)
                is_by_majority = ballot.gives(Reason.SILENT) and judge.format.has_quorum(parties, ballot)
                if is_by_majority and self._is_complete(vote, ballot.voters):
                    return True
        return False

    def gone_on_without(self, dropped: Party) -> set[Party]:
        """The voters of any ballot that a majority has passed against this party, perhaps on a cheat's other branch.

        The party may never be able to follow that ballot, and they can never go on with the party.
        """
        judge, gone = self._chain.judge, set[Party]()
        for vote in (vote for votes in self.votes.values() for vote in votes):
            with suppress(Malformed):
                voters = judge.read_ballot(vote).voters
                if dropped not in voters and 2 * len(voters) > len(judge.parties) and self._is_complete(vote, voters):
                    gone.update(voters)
        return gone

    def carry(self, votes: Block) -> bool:
        """Returns whether it held. A check can cost a replay, so one that fails waits until the chain changes."""
        if not (carried := self._chain.put_in(votes)):
            self._refused[votes[0]] = self._chain.revision
        return carried

    def _is_complete(self, vote: Message, voters: Collection[Party]) -> bool:
        """Whether we hold a vote like this one from each of these voters."""
        return len(self._matching(voters, vote.position, vote.body)) == len(voters)

    def _matching(self, voters: Collection[Party], position: Position, body: tuple[bytes, ...]) -> dict[Party, Message]:
        votes = (vote for voter in voters for vote in self.votes.get(voter, ()))
        return {vote.party: vote for vote in votes if (vote.position, vote.body) == (position, body)}

    def _open_votes(self, party: Party) -> Iterator[tuple[Message, Ballot]]:
        chain, judge = self._chain, self._chain.judge
        for vote in self.votes.get(party, ()):
            if chain.heights.get(vote.position, -1) >= chain.final:
                with suppress(Malformed):
                    parties = judge.parties_at(vote.position)
                    ballot = judge.format.read_ballot(vote.parts(Kind.VOTE, 1)[0], parties)
                    if len(ballot.voters) < len(judge.parties) and judge.format.has_quorum(parties, ballot):
                        yield vote, ballot
