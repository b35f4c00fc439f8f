"""Agreeing to go on without some seats.

Every voter answers each ballot once, for good: with its vote, or with a refusal, which kills the ballot. While its
vote is open a node holds its step, and votes again only for a ballot that puts out more seats. So of two ballots that
both get all their votes, every voter who remains knows of the larger, and takes that one.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator

from engine.contract import Seat
from p2p.judge.ballot import Ballot, ballot_id, read_ballot
from p2p.judge.message import Kind, Message
from p2p.seat.history import History
from p2p.wire import limits
from p2p.wire.encoding import Malformed
from p2p.wire.rate import Allowance


class Voting:
    def __init__(self, history: History, seat: Seat, keep: Callable[[bytes], None]) -> None:
        self._history, self._seat, self._keep = history, seat, keep
        self._votes: dict[bytes, dict[Seat, Message]] = {}  # by ballot
        self._refusals: dict[bytes, Message] = {}
        self._latest: dict[Seat, deque[bytes]] = defaultdict(deque)
        self._allowances: dict[Seat, Allowance] = defaultdict(lambda: Allowance(limits.BALLOTS_A_SECOND, 20))
        self._liars: set[Seat] = set()
        self.answered: set[bytes] = set()

    @property
    def open_votes(self) -> list[Message]:
        """Our own, for ballots that may yet be carried."""
        return [votes[self._seat] for votes in self._living() if self._seat in votes]

    def living_votes(self) -> Iterator[Message]:
        for votes in self._living():
            yield from votes.values()

    def missing_voters(self) -> tuple[Seat, ...]:
        """Of the largest ballot that we have voted for."""
        vote = max(self.open_votes, key=lambda vote: len(read_ballot(vote).outs))
        voters = read_ballot(vote).voters(self._history.judge.seats)
        return tuple(seat for seat in voters if seat not in self._votes[ballot_id(vote)])

    def refusal_of(self, vote: Message) -> Message | None:
        return self._refusals.get(ballot_id(vote))

    def receive_vote(self, vote: Message, now: float | None) -> bool:
        """Returns whether it is news. Records from the journal come with no time, and pass every limit."""
        key, seat = ballot_id(vote), vote.seat
        if seat not in self._history.judge.seats or seat not in self._voters(vote) or seat in self._votes.get(key, ()):
            return False
        if seat == self._seat:
            self.answered.add(key)
        elif key not in self._votes and now is not None and not self._allowances[seat].take(now):
            return False
        else:
            self._latest[seat].append(key)
            if len(self._latest[seat]) > limits.VOTES_KEPT:
                self._forget(self._latest[seat].popleft(), seat)
        self._votes.setdefault(key, {})[seat] = vote
        return True

    def receive_refusal(self, refusal: Message) -> bool:
        [key] = refusal.parts(Kind.REFUSAL, 1)
        votes = self._votes.get(key, {})
        if key in self._refusals:
            return False
        if refusal.seat == self._seat:
            self.answered.add(key)
        elif not votes or refusal.seat not in self._voters(next(iter(votes.values()))):
            return False
        elif self._seat in votes:
            self._keep(refusal.raw)
        self._refusals[key] = refusal
        return True

    def unanswered(self) -> Message | None:
        """Someone's vote for a ballot that waits for ours."""
        for key, votes in self._votes.items():
            vote = next(iter(votes.values()))
            if key not in self.answered and key not in self._refusals and self._seat in self._voters(vote):
                return vote
        return None

    def carry(self) -> bool:
        """Act on a ballot that has all its votes."""
        for votes in self._votes.values():
            vote = next(iter(votes.values()))
            voters = self._voters(vote)
            # A vote that came before we reached its epoch may be from a seat that has gone out since.
            if votes.keys() >= set(voters) and self._may_carry(vote, read_ballot(vote)):
                try:
                    self._history.carry([votes[seat] for seat in voters])
                except Malformed:
                    self._liars.update(voters)  # or they could have us replay the game again and again
                    continue
                return True
        return False

    def _may_carry(self, vote: Message, ballot: Ballot) -> bool:
        history, voters = self._history, self._voters(vote)
        if not history.judge.round or self._liars.issuperset(voters):
            return False
        if self._seat in ballot.seats:  # even if we took a smaller ballot: being out, we sign nothing more
            binding = self._seat in history.judge.seats
        else:
            larger = (read_ballot(own).seats > ballot.seats for own in self.open_votes)
            binding = vote.epoch == history.judge.position.epoch and not any(larger)
        if binding:
            history.settle()
        if not binding or not history.judge.has_been_at(vote.position):
            return False
        if vote.position == history.judge.position or ballot_id(vote) in map(ballot_id, self.open_votes):
            return True
        if self._seat in ballot.seats and any(
            seat in voters and len(conviction.evidence) == 1 for seat, conviction in history.convictions.items()
        ):
            return False  # going back could wipe the evidence against a voter
        # A refused ballot counts too, since the refuser may have given others its vote. But they then went no further.
        return history.is_within_reach(vote.position, voters)

    def _living(self) -> Iterator[dict[Seat, Message]]:
        epoch = self._history.judge.position.epoch
        for key, votes in self._votes.items():
            if key not in self._refusals and next(iter(votes.values())).epoch == epoch:
                yield votes

    def _voters(self, vote: Message) -> tuple[Seat, ...]:
        return read_ballot(vote).voters(self._history.seats_in(vote.epoch))

    def _forget(self, key: bytes, seat: Seat) -> None:
        del self._votes[key][seat]
        if not self._votes[key]:
            del self._votes[key]
            if key not in self.answered:
                self._refusals.pop(key, None)
