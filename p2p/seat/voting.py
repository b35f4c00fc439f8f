"""Going on without some seats: when we halt, what we vote for, and when a ballot is carried.

    drop requests (can be withdrawn)  →  halts (binding)  →  votes  →  a block in the chain

The seats that stay are the *voters*. Our set of voters only ever shrinks, and we sign one halt and one vote for each
such set. So two of our signatures never conflict, and a voter that dies or holds back its vote is simply left out of
the next set.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

from engine.contract import Seat
from p2p.judge.ballot import Ballot, Out
from p2p.judge.events import Reason
from p2p.judge.message import Kind, Message
from p2p.judge.rounds import Content
from p2p.seat.halts import Halt, choose_outs, find_meeting_point, read_halt, write_halt
from p2p.seat.history import History
from p2p.seat.packets import Block, is_ballot
from p2p.seat.status import DropRequest
from p2p.wire import limits
from p2p.wire.encoding import Malformed

Voters = frozenset[Seat]


class Voting:
    """Holds the leaves, halts and votes that we have seen, and says what our seat must sign next.

    A vote passes through `next_halt`, `next_vote` and `carry`, in that order. `Judge.carry_ballot` has the last word.
    """

    def __init__(self, history: History, seat: Seat, save: Callable[[bytes], None]) -> None:
        self._history, self._seat, self._save = history, seat, save
        self.leaves: dict[Seat, Message] = {}
        self.halts: dict[Seat, dict[Voters, Halt]] = defaultdict(dict)
        self.votes: dict[Seat, deque[Message]] = defaultdict(lambda: deque(maxlen=limits.VOTES_KEPT))
        self.awaited: tuple[Seat, ...] = ()  # while we have halted
        self._willing: Voters = frozenset(history.judge.seats)  # the voters of our latest halt; at first, everyone
        self._vote: Message | None = None  # ours, for the latest halt
        self._lacks_quorum = False  # whether the ballot that the latest halts lead to has too few voters
        # Going back costs a replay, so after a failure its source is ignored until the history's revision changes.
        self._failed: dict[object, int] = {}

    @property
    def voters(self) -> Voters:
        """The seats that we can still go on with."""
        return self._willing.intersection(self._history.judge.seats)

    @property
    def halted(self) -> bool:
        return not self._willing.issuperset(self._history.judge.seats)

    @property
    def proven_outs(self) -> dict[Seat, Out]:
        """The seats that are still in, and have left or been convicted."""
        judge = self._history.judge
        outs = [Out(seat, Reason.LEFT, leave.raw) for seat, leave in self.leaves.items() if judge.is_leave(leave)]
        outs += map(judge.out_for, judge.convictions.values())
        return {out.seat: out for out in outs if out.seat in judge.seats}

    @property
    def all_have_halted(self) -> bool:
        """Whether we hold every voter's halt. From then on their trails decide which blocks our chain takes."""
        halts, heights = self._current_halts(), self._history.heights
        return (
            self.halted and len(halts) == len(self.voters) and all(each.trail[0] in heights for each in halts.values())
        )

    def receive(self, message: Message) -> bool:
        """Takes a leave, a halt or a vote. Returns whether it is news."""
        seat, judge = message.seat, self._history.judge
        if message.kind is Kind.HALT:
            if any(message == halt.message for halt in self.halts[seat].values()):
                return False
            sound = not self._history.cross_check(message) or seat == self._seat
            return sound and self._receive_halt(read_halt(judge.header, message))
        if message.kind is Kind.VOTE:
            ours = seat == self._seat and self.halted and judge.has_been_at(message.position)
            if ours and frozenset(judge.read_ballot(message).voters) == self.voters:
                self._vote = message
            if news := message not in self.votes[seat] and not self._history.cross_check(message):
                self.votes[seat].append(message)
            return news
        if message != (held := self.leaves.get(seat)):
            self._history.cross_check(message)
        if news := not message.body and (not held or (judge.is_leave(message) and not judge.is_leave(held))):
            self.leaves[seat] = message
            self._save(message.raw)
        return news

    def receive_block(self, block: Block, sender: Seat | None) -> None:
        """A whole step or ballot that a peer thinks we lack."""
        history = self._history
        after, height = history.position_after(block), history.heights.get(block[0].position)
        if after in history.heights:
            return
        for message in block:
            history.cross_check(message)
        if any(after in halt.trail for halt in self._current_halts().values()):
            history.add_side_block(block)
        if height is None or history.is_over:
            return
        if is_ballot(block):
            self._carry(block, sender)
        elif history.ends_the_game(block) or (height == len(history.blocks) and not self.all_have_halted):
            self._extend(block, sender)

    def carry(self, *, from_journal: bool = False) -> bool:
        """Adds to the chain a ballot for which we hold every vote. Returns whether there was one.

        A journal of version 1 may hold a ballot at a position before the final one, so `from_journal` allows that.
        """
        history = self._history
        for vote in (vote for votes in self.votes.values() for vote in votes):
            height = history.heights.get(vote.position, -1)
            votes = self._all_votes(vote, height) if height >= (0 if from_journal else history.final_height) else ()
            if votes and (
                history.extend(votes) if from_journal else self._carry(votes, frozenset(v.seat for v in votes))
            ):
                return True
        return False

    def next_halt(self, requests: Mapping[Seat, DropRequest]) -> Content | None:
        """Our halt for fewer voters, if there are grounds for one. `requests` are those that are current."""
        if not (requests or self.halts or self.leaves or self._history.convictions):
            return None
        for voters, grounds in self._proposals(requests):
            if self._seat in voters and voters < self.voters and self.has_quorum(voters):
                self._history.check_deferred()
                return Kind.HALT, *write_halt(self._history, self._ballot_for(voters), grounds)
        return None

    def next_vote(self) -> Content | None:
        """Our vote, once every voter has halted. It moves our chain to their meeting point, and sets `awaited`."""
        history, halts = self._history, self._current_halts()
        self.awaited = tuple(sorted(self.voters - halts.keys()))
        while not self.awaited and not history.is_over:
            history.check_deferred()
            meeting = find_meeting_point(history, halts, [at for at in history.side_blocks if self._has_failed(at)])
            self.awaited = meeting.doubted or tuple(sorted(self.voters & history.convictions.keys()))
            if self._vote and not self.awaited:
                self.awaited = tuple(seat for seat in sorted(self.voters) if not self._matching(seat, self._vote))
            if self.awaited or self._vote or len(meeting.path) <= history.final_height:
                break
            if ahead := next((position for position in meeting.path if position not in history.heights), None):
                self._extend(history.side_blocks[ahead], ahead)
                continue
            history.go_back(len(meeting.path) - 1)
            outs, self.awaited = choose_outs(history, halts, meeting)
            ballot, judge = Ballot(tuple(sorted(self.voters)), tuple(outs)), history.judge
            self._lacks_quorum = not judge.version.has_quorum(judge.seats, ballot)
            return (
                None
                if self.awaited or self._lacks_quorum or not outs
                else (Kind.VOTE, judge.version.write_ballot(ballot))
            )
        return None

    def holdouts(self, silent: Collection[Seat], requests: Mapping[Seat, DropRequest]) -> set[Seat]:
        """The seats that have not joined a majority's request.

        They count as awaited, and so become overdue. Otherwise one of them could stall the table for ever.
        """
        sound, holdouts = self.voters - self.proven_outs.keys(), set[Seat]()
        for going in (each for count in range(len(silent)) for each in combinations(silent, count + 1)):
            requesters = {seat for seat in sound.difference(going) if _all_request([seat], going, requests)}
            if self.has_quorum(requesters):
                holdouts |= sound.difference(going, requesters)
        return holdouts

    def has_quorum(self, voters: Collection[Seat]) -> bool:
        judge = self._history.judge
        return bool(voters) and judge.version.has_quorum(judge.seats, self._ballot_for(voters))

    def can_go_on_without(self, seats: Collection[Seat]) -> bool:
        """Whether some of the others could still agree with us, given whom each has halted or voted against."""
        able = self.voters - self.proven_outs.keys() - {*seats, self._seat}
        return any(
            self.has_quorum(voters)
            and not (self._lacks_quorum and voters == self.voters)
            and all(voters <= theirs for seat in voters for theirs in self.halts.get(seat, ()))
            for count in range(len(able) + 1)
            for voters in (frozenset((self._seat, *others)) for others in combinations(able, count))
        )

    def open_packets(self) -> Iterator[Message | Block]:
        """What others may need, to join the vote that is under way or to see why we gave ours."""
        history, seats = self._history, self._history.judge.seats
        yield from (leave for seat, leave in self.leaves.items() if seat in seats)
        for halts in (self.halts.get(seat, {}) for seat in seats):
            yield from (halt.message for voters, halt in halts.items() if not voters.issuperset(seats))
        if self.halted:
            hops = {position: None for halt in self._current_halts().values() for position in halt.trail[1:]}
            yield from filter(None, map(history.block_to, hops))
            yield from filter(None, (self._vote and self._matching(seat, self._vote) for seat in self.voters))

    def _receive_halt(self, halt: Halt) -> bool:
        seat, voters = halt.message.seat, frozenset(halt.ballot.voters)
        if seat == self._seat and voters < self._willing:
            self._willing, self._vote, self._lacks_quorum = voters, None, False
        if news := voters not in self.halts[seat] and len(self.halts[seat]) < limits.SEATS:
            self.halts[seat][voters] = halt
        return news

    def _current_halts(self) -> dict[Seat, Halt]:
        voters = self.voters
        return {seat: self.halts[seat][voters] for seat in sorted(voters) if voters in self.halts.get(seat, ())}

    def _proposals(self, requests: Mapping[Seat, DropRequest]) -> Iterator[tuple[Voters, Sequence[DropRequest]]]:
        """The sets of voters that we could halt for, each with the drop requests that justify it.

        Those that others have halted for come first, so that we join their vote instead of starting a rival one.
        """
        sound, final = self.voters - self.proven_outs.keys(), self._history.final_height
        for seat in sorted(sound):
            for voters, halt in self.halts.get(seat, {}).items():
                if voters >= sound:
                    continue
                # A request expires when the table moves on, so nobody can save one up and use it later.
                recent = {request.seat: request for request in halt.requests if request.height >= final}
                if _all_request(sound & voters, sound - voters - self.leaves.keys(), recent):
                    yield sound & voters, halt.requests
        wanted = sorted(sound.intersection(requests[self._seat].against)) if self._seat in requests else []
        for count in range(len(wanted), 0, -1):
            for silent in combinations(wanted, count):
                if _all_request(voters := sound.difference(silent), silent, requests):
                    yield voters, [requests[seat] for seat in sorted(voters)]
        yield sound, ()

    def _ballot_for(self, voters: Collection[Seat]) -> Ballot:
        proven, seats = self.proven_outs, self._history.judge.seats
        outs = (proven.get(seat, Out(seat, Reason.SILENT)) for seat in seats if seat not in voters)
        return Ballot(tuple(sorted(voters)), tuple(outs))

    def _matching(self, seat: Seat, vote: Message) -> Message | None:
        same = (each for each in self.votes.get(seat, ()) if (each.position, each.body) == (vote.position, vote.body))
        return next(same, None)

    def _all_votes(self, vote: Message, height: int) -> Block:
        history = self._history
        with suppress(Malformed):
            voters = history.judge.version.read_ballot(vote, history.seats_at(height)).voters
            votes = [each for seat in voters if (each := self._matching(seat, vote))]
            if voters[:1] == (vote.seat,) and len(votes) == len(voters) < len(history.judge.seats):
                return votes
        return ()

    def _carry(self, votes: Block, source: object) -> bool:
        history, voters = self._history, {vote.seat for vote in votes}
        height = history.heights.get(votes[0].position, -1)
        if height < history.final_height or len(voters) >= len(history.judge.seats) or history.is_over:
            return False
        if self._seat in voters and voters > self.voters and self.all_have_halted:
            return False  # we have halted for fewer voters since, and their trails say whether this ballot counts
        if self._seat not in voters and history.would_lose_evidence(height, voters):
            return False  # it would remove us and erase our proof that one of its voters cheated
        return self._extend(votes, source)

    def _extend(self, block: Block, source: object) -> bool:
        history = self._history
        if self._has_failed(source) and block[0].position != history.judge.position:
            return False
        history.extend(block)
        if self.halted:
            history.check_deferred()
        if not (taken := history.is_on_chain(block)):
            self._failed[source] = history.revision
        return taken

    def _has_failed(self, source: object) -> bool:
        return self._failed.get(source) == self._history.revision


def _all_request(voters: Collection[Seat], silent: Collection[Seat], requests: Mapping[Seat, DropRequest]) -> bool:
    return not silent or all(seat in requests and {*silent} <= {*requests[seat].against} for seat in voters)
