"""Attempts at a ballot: the halts and declines with which its voters make sure that all of them will vote.

    nobody has declined, and a halt is missing     open
    every voter has halted                         decided
    a voter has declined, left or been convicted   void

This file keeps the books. `voting.py` says what we sign.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from p2p.judge.ballot import Ballot, read_ballot
from p2p.judge.evidence import pair
from p2p.judge.header import Party
from p2p.judge.message import Kind, Message, Position
from p2p.party.ballots import Ballots
from p2p.party.chain import Chain
from p2p.party.status import SILENCE
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack, unpack
from p2p.wire.rate import Allowance


@dataclass(eq=False)
class Attempt:
    """One try at one ballot, with the answers that we hold."""

    position: Position
    number: int
    ballot: Ballot
    seen_at: float  # when we first saw a halt for it
    asked_at: float  # when we last saw one
    declined_at: float | None = None
    halts: dict[Party, Message] = field(default_factory=dict)
    declines: dict[Party, Message] = field(default_factory=dict)

    @property
    def voters(self) -> frozenset[Party]:
        return frozenset(self.ballot.voters)

    @property
    def is_decided(self) -> bool:
        return len(self.halts) == len(self.ballot.voters)


def attempt_body(number: int, ballot: Ballot) -> tuple[bytes, bytes]:
    """The parts of a halt or a decline. The number comes first, since format 2 takes a ballot there as binding."""
    return pack(number), pack(ballot)


class Attempts:
    """Every attempt that we know of, and what those that we have halted for bind us to."""

    def __init__(self, chain: Chain, ballots: Ballots, party: Party, save: Callable[[bytes], None]) -> None:
        self._chain, self._ballots, self._party, self._save = chain, ballots, party, save
        self._attempts: dict[tuple[Position, int, Ballot], Attempt] = {}
        self._halted: list[Attempt] = []
        self._allowances: dict[Party, Allowance] = defaultdict(
            lambda: Allowance(limits.ATTEMPTS_A_SECOND, limits.ATTEMPTS_AT_ONCE)
        )
        self._earlier_voters = frozenset(chain.judge.parties)
        self.unanswered: list[Attempt] = []  # that wait for our halt or our decline
        self.two_faced: dict[Party, tuple[Message, Message]] = {}  # with the halt and the decline that show it

    def __iter__(self) -> Iterator[Attempt]:
        return iter(self._attempts.values())

    def find(self, position: Position, number: int, ballot: Ballot) -> Attempt | None:
        return self._attempts.get((position, number, ballot))

    def ours(self) -> list[Attempt]:
        """Those that we halted for, in order, and whose ballots could still join our chain."""
        parties = self._chain.judge.parties
        return [each for each in self._halted if self._party in parties and len(each.ballot.voters) < len(parties)]

    def binding(self) -> list[Attempt]:
        """Of ours that are not void, the one that has come furthest for each set of voters. The fewest come first."""
        if not self._halted:
            return []
        furthest: dict[tuple[Party, ...], Attempt] = {}
        for each in sorted(self.ours(), key=lambda each: (len(each.ballot.voters), not each.is_decided)):
            if not self.is_void(each):
                furthest.setdefault(each.ballot.voters, each)
        return list(furthest.values())

    def is_void(self, attempt: Attempt) -> bool:
        chain, voters = self._chain, attempt.voters
        if attempt.declines or not voters.isdisjoint(self._ballots.leaves):
            return True
        if voters.isdisjoint(chain.convictions):
            return False
        # A ballot that takes the place of a step also takes away the convictions that rest on later ones.
        cuts = chain.heights.get(attempt.position) in chain.doubtful_heights()
        return not (cuts and voters.isdisjoint(chain.convicted_at(attempt.position)))

    @property
    def halted_at(self) -> Position | None:
        binding = self.binding()
        return binding[0].position if binding else None

    @property
    def staying(self) -> frozenset[Party]:
        """The parties with whom we may go on."""
        return self._staying(self.binding())

    def staying_before(self, voters: frozenset[Party]) -> frozenset[Party]:
        """The same, as if no attempt by these voters were open."""
        return self._staying([each for each in self.binding() if each.is_decided or each.voters != voters])

    def keep_earlier_halt(self, voters: Collection[Party]) -> None:
        """Takes a halt as the second release signed them, which nobody could decline."""
        self._earlier_voters = self._earlier_voters.intersection(voters)

    def receive(self, message: Message, now: float) -> bool:
        """Takes a halt or a decline. Returns whether it is news. Raises `Malformed`."""
        party, attempt = message.party, self._attempt_for(message, now)
        if not attempt:
            return False
        if message.kind is Kind.HALT:
            answers, attempt.asked_at = attempt.halts, now
        else:
            answers = attempt.declines
            attempt.declined_at = now if attempt.declined_at is None else attempt.declined_at
        if party in answers:
            return False
        answers[party] = message
        if attempt in self.unanswered and (attempt.declines or party == self._party):
            self.unanswered.remove(attempt)
        if party in attempt.halts and party in attempt.declines:
            self.two_faced[party] = pair(attempt.halts[party], attempt.declines[party])
            self._chain.receive_evidence(self.two_faced[party])
        if (party, message.kind) == (self._party, Kind.HALT):
            self._halted.append(attempt)
            for each in [message, *attempt.halts.values(), *attempt.declines.values()]:
                self._save(each.raw)
        elif self._party in attempt.halts:
            self._save(message.raw)
        return True

    def to_repeat(self, now: float) -> Iterator[Message]:
        """What the voters may still lack."""
        staying = self.staying
        voted = {each.ballot: each for each in self.ours() if each.is_decided and each.voters == staying}
        for attempt in dict.fromkeys([*self.binding(), *voted.values(), *self._against_us()]):
            yield from attempt.halts.values()
            yield from self._ballots.votes_for(attempt.position, attempt.ballot).values()
        # A cheat may have had us halt many times while a voter was away, and that voter must decline each.
        still_open = [each for each in self.ours() if not (each.is_decided or self.is_void(each))]
        yield from (each.halts[self._party] for each in still_open[1 : limits.ATTEMPTS_AT_ONCE])
        for attempt in self:
            if now - attempt.asked_at < SILENCE:
                yield from attempt.declines.values()
        for party, both in self.two_faced.items():
            if party in self._chain.judge.parties:
                yield from both

    def _staying(self, binding: Collection[Attempt]) -> frozenset[Party]:
        """A void attempt binds us too if a voter has voted, because that one can no longer go on with anyone else."""
        staying = self._earlier_voters.intersection(self._chain.judge.parties)
        if not self._halted:
            return staying
        voted = [each for each in self.ours() if self._party in self._ballots.votes_for(each.position, each.ballot)]
        staying = staying.intersection(*(each.voters for each in (*binding, *voted)))
        for each in self.ours():
            if each.voters < staying and self._is_relied_on(each):
                staying = each.voters
        return staying

    def _against_us(self) -> Collection[Attempt]:
        """Each party's latest attempt to go on without us. Its voters may hear each other only through us."""
        final = self._chain.positions[self._chain.final].slot
        live = (each for each in self if each.position.slot >= final and self._party not in each.ballot.voters)
        return {party: each for each in live if not self.is_void(each) for party in each.halts}.values()

    def _attempt_for(self, answer: Message, now: float) -> Attempt | None:
        """None for a new one that we need not know of, or not yet: an honest party repeats its halt."""
        number, spelt = answer.parts(answer.kind, 2)
        ballot = read_ballot(spelt, len(self._chain.header.parties))
        key = answer.position, unpack(int, number), ballot
        if answer.party not in ballot.voters:
            raise Malformed
        if key not in self._attempts and (answer.party == self._party or self._may_open(answer, now)):
            self._attempts[key] = Attempt(*key, seen_at=now, asked_at=now)
            if self._party in ballot.voters:
                self.unanswered.append(self._attempts[key])
        return self._attempts.get(key)

    def _may_open(self, answer: Message, now: float) -> bool:
        """Our answer goes to the disk, so each party may ask for only so many, and a large one counts for more."""
        if answer.kind is Kind.DECLINE or answer.party in self._chain.convictions:
            return False
        cost = min(1 + len(answer.raw) // limits.KIB, limits.ATTEMPTS_AT_ONCE)
        return self._allowances[answer.party].take(now, cost)

    def _is_relied_on(self, attempt: Attempt) -> bool:
        """Whether a party that may be honest has voted for it. None has, if all have since acknowledged more."""
        chain = self._chain
        if not attempt.is_decided or attempt.position.slot < chain.positions[chain.final].slot:
            return False
        voters = self._ballots.votes_for(attempt.position, attempt.ballot)
        return any(party not in chain.convictions and party not in self.two_faced for party in voters)
