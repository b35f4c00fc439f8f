"""Going on without some parties: when we halt, decline and vote, and when a ballot joins our chain.

    requests (bind nobody)  →  halts (bind unless a voter declines)  →  votes  →  a block in the chain

docs/agreement.md gives the rules, and argues why they hold.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, count
from math import inf

from p2p.judge.ballot import Ballot
from p2p.judge.header import Party
from p2p.judge.judge import Judge
from p2p.judge.message import Kind, Message, Position
from p2p.judge.options import LEAST_PATIENCE
from p2p.judge.rounds import Content
from p2p.party.attempts import Attempt, Attempts, attempt_body
from p2p.party.ballots import Ballots
from p2p.party.chain import Chain
from p2p.party.forks import Forks
from p2p.party.journal_records import Block
from p2p.party.requests import Requests
from p2p.party.status import HEARTBEAT, SILENCE

Signable = tuple[Position, Content]

_DECLINE_AFTER = HEARTBEAT  # the evidence or the step that an attempt rests on may still be on its way
_RETRY_AFTER = 2 * HEARTBEAT
_RETRY_APART = HEARTBEAT / 4  # between one party's next attempt and another's, so that they do not collide again


@dataclass(frozen=True)
class Prospect:
    """How things stand for a ballot."""

    judge: Judge  # at the position where it would stand
    sound: frozenset[Party]  # who could still be a voter


@dataclass
class Voting:
    """Says what our party must sign next towards a ballot. `Judge.carry_ballot` has the last word on every one."""

    chain: Chain
    ballots: Ballots
    attempts: Attempts
    requests: Requests
    forks: Forks
    party: Party
    _deadlocked_since: float = inf

    @property
    def is_idle(self) -> bool:
        """Whether nothing at this table calls for a ballot."""
        chain, attempts = self.chain, self.attempts
        if attempts.unanswered or self.has_stopped or self.requests.are_open(chain.positions[chain.final]):
            return False
        return {*self.ballots.leaves, *chain.convictions, *attempts.two_faced}.isdisjoint(chain.judge.parties)

    @property
    def has_stopped(self) -> bool:
        """Whether we must neither speak nor acknowledge."""
        return len(self.attempts.staying) < len(self.chain.judge.parties)

    def prospect(self) -> Prospect:
        judge = self.chain.judge_at(self.forks.ballot_height())
        return Prospect(judge, self._sound(judge, self.attempts.staying))

    def next_message(self, now: float) -> Signable | None:
        """Our vote, halt, decline or abandon, if one is due."""
        if self.is_idle:
            self._deadlocked_since = inf
            return None
        prospect = self.prospect()
        return (
            self._vote()
            or self._answer(prospect, now)
            or self._open_attempt(prospect, now)
            or self._abandonment(prospect, now)
        )

    def carry(self) -> bool:
        """Adds to the chain a ballot for which we hold every vote. Returns whether there was one."""
        if not self.ballots.votes or self.chain.is_over:
            return False
        return any(self._may_carry(votes) and self.ballots.carry(votes) for votes in self.ballots.complete())

    def wanted_voters(self, prospect: Prospect, now: float) -> frozenset[Party] | None:
        """Those with whom we would go on now: the fewest who all ask for that, if they are enough."""
        judge, sound = prospect.judge, prospect.sound
        asked = self.requests.against_parties(sound, judge.position, now)
        candidates = sorted(sound.intersection(asked.get(self.party, ())))
        for size in range(len(candidates), -1, -1):
            for going in combinations(candidates, size):
                voters = sound.difference(going)
                all_ask = all(asked[voter].issuperset(going) for voter in voters)
                if all_ask and len(voters) < len(judge.parties) and self.can_go_on_without(prospect, going):
                    return voters
        return None

    def can_go_on_without(self, prospect: Prospect, parties: Collection[Party]) -> bool:
        voters = prospect.sound.difference(parties)
        return self.party in voters and self.ballots.has_quorum(prospect.judge, voters)

    def to_repeat(self, now: float) -> Iterator[Message]:
        """What others may need, to join a ballot that is under way."""
        chain, ballots = self.chain, self.ballots
        yield from (leave for party, leave in ballots.leaves.items() if party in chain.judge.parties)
        yield from ballots.abandons.values()
        yield from self.requests.to_repeat(chain.positions[chain.final])
        yield from self.attempts.to_repeat(now)
        yield from self.forks.to_repeat()

    def _sound(self, judge: Judge, staying: frozenset[Party]) -> frozenset[Party]:
        return staying.difference(self.ballots.proven_outs(judge), self.attempts.two_faced)

    def _vote(self) -> Signable | None:
        for attempt in self.attempts.binding()[:1]:
            has_voted = self.party in self.ballots.votes_for(attempt.position, attempt.ballot)
            if attempt.is_decided and attempt.voters == self.attempts.staying and not has_voted:
                return attempt.position, (Kind.VOTE, self.chain.judge.format.write_ballot(attempt.ballot))
        return None

    def _answer(self, prospect: Prospect, now: float) -> Signable | None:
        for attempt in self.attempts.unanswered:
            body = attempt_body(attempt.number, attempt.ballot)
            if self._is_asked_for(prospect, attempt, now) and self._fits(prospect, attempt):
                return attempt.position, (Kind.HALT, *body)
            if now - attempt.seen_at >= _DECLINE_AFTER:
                return attempt.position, (Kind.DECLINE, *body)
        return None

    def _is_asked_for(self, prospect: Prospect, attempt: Attempt, now: float) -> bool:
        """Whether we ask for what the attempt does, and no other voter refuses to."""
        # Having halted for one attempt is no reason to join the next, or a cheat could keep us halted for ever.
        going = self._sound(prospect.judge, self.attempts.staying_before(attempt.voters)) - attempt.voters

        def asks(party: Party) -> bool:
            return going.issubset(self.requests.of(party, prospect.judge.position).parties)

        def refuses(party: Party) -> bool:
            """A request that keeps changing is no refusal, or a cheat could make honest voters decline by turns."""
            return not (party in attempt.halts or asks(party)) and self.requests.unchanged_for(party, now) > SILENCE

        return asks(self.party) and not any(map(refuses, attempt.voters))

    def _fits(self, prospect: Prospect, attempt: Attempt) -> bool:
        """Whether it is the ballot that we would make for its voters, in the place where we would make it."""
        judge, ballot = prospect.judge, attempt.ballot
        if attempt.position != judge.position or not attempt.voters <= prospect.sound or self.attempts.is_void(attempt):
            return False
        if earlier := self._earlier_ballot(attempt.voters):
            return earlier == (attempt.position, ballot)
        # Its proofs may differ from ours, but no reason may hide a conviction or a leave.
        reasons = [out.reason for out in self.ballots.ballot_for(judge, ballot.voters).outs]
        is_same = [out.reason for out in ballot.outs] == reasons
        return is_same and judge.could_carry(ballot) and self.ballots.is_enough(judge, ballot)

    def _earlier_ballot(self, voters: frozenset[Party]) -> tuple[Position, Ballot] | None:
        """The ballot of these voters that we have halted or voted for. A vote for a second would convict us."""
        halted = ((each.position, each.ballot) for each in self.attempts.binding() if each.voters == voters)
        return self.ballots.open_vote(self.party, voters) or next(halted, None)

    def _open_attempt(self, prospect: Prospect, now: float) -> Signable | None:
        voters, judge = self.wanted_voters(prospect, now), prospect.judge
        if not voters or voters & self.ballots.leaves.keys():
            return None
        if any(each.voters == voters for each in self.attempts.binding()):
            return None
        position, ballot = self._earlier_ballot(voters) or (judge.position, self.ballots.ballot_for(judge, voters))
        pause = _RETRY_AFTER + self.party * _RETRY_APART
        tried = (each for each in self.attempts.ours() if (each.position, each.voters) == (position, voters))
        if any(each.declined_at is not None and now < each.declined_at + pause for each in tried):
            return None
        for number in count():
            attempt = self.attempts.find(position, number, ballot)
            if not attempt or attempt in self.attempts.unanswered:
                break
        return position, (Kind.HALT, *attempt_body(number, ballot))

    def _abandonment(self, prospect: Prospect, now: float) -> Signable | None:
        """An `abandon`, which ends the game as it stands, if a cheat has made every ballot impossible for us."""
        judge = self.chain.judge
        may_abandon = judge.format.binds_evidence and self.chain.has_convict and self.party not in judge.convictions
        if not may_abandon or self.can_go_on_without(prospect, self._gone_for_good()):
            self._deadlocked_since = inf
            return None
        self._deadlocked_since = min(self._deadlocked_since, now)
        if now - self._deadlocked_since < LEAST_PATIENCE:  # time for the evidence to spread, and a ballot to arrive
            return None
        return judge.position, (Kind.ABANDON,)

    def _gone_for_good(self) -> set[Party]:
        """Those who have abandoned the game, or have gone on without us."""
        return self.ballots.abandons.keys() | self.ballots.gone_on_without(self.party)

    def _may_carry(self, votes: Block) -> bool:
        voters = {vote.party for vote in votes}
        if self.party in voters:  # we may have halted for fewer since
            return all(voters <= each.voters for each in self.attempts.binding()) or self.ballots.is_built_on(votes)
        # It must not remove us and erase our proof that one of its voters cheated.
        return voters.isdisjoint(self.chain.convictions.keys() - self.chain.convicted_at(votes[0].position))
