"""Whom this seat would go on without, and from which step: the ballot that it proposes, and those it can vote for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations

from engine.contract import Seat
from p2p.judge.ballot import Ballot, Out, has_quorum, read_ballot
from p2p.judge.blame import Conviction, Offence
from p2p.judge.events import Reason
from p2p.judge.message import Message, StepPosition
from p2p.seat.history import History
from p2p.seat.status import Peer
from p2p.seat.voting import Voting
from p2p.wire.encoding import Malformed


@dataclass(frozen=True)
class Motion:
    position: StepPosition
    outs: tuple[Out, ...]
    voters: tuple[Seat, ...]  # the first of them proposes it, so that rival ballots are rare


class Agenda:
    def __init__(self, history: History, voting: Voting, seat: Seat, peers: Mapping[Seat, Peer]) -> None:
        self._history, self._voting, self._seat, self._peers = history, voting, seat, peers
        self._leaves: dict[Seat, Message] = {}

    @property
    def leaves(self) -> dict[Seat, Message]:
        """Of seats that are still at the table."""
        judge = self._history.judge
        return {seat: leave for seat, leave in self._leaves.items() if seat in judge.seats and judge.is_leave(leave)}

    @property
    def held(self) -> frozenset[Seat]:
        """We have voted these seats out, and cannot take that back."""
        return frozenset(seat for vote in self._voting.open_votes for seat in read_ballot(vote).seats)

    def receive_leave(self, leave: Message) -> bool:
        if leave.seat in self._leaves or not self._history.judge.is_leave(leave):
            return False
        self._leaves[leave.seat] = leave
        return True

    def motion(self, wishes: Collection[Seat], now: float) -> Motion | None:
        """All who left or are convicted, and as many silent seats as every other voter wishes out too."""
        history, leaves, held = self._history, self.leaves, self.held
        if not history.judge.round or not (wishes or leaves or held or history.accused):
            return None
        position = self._last_shared_position({*wishes, *leaves, *history.convictions})
        proven = {seat: Out(seat, Reason.LEFT, leave.raw) for seat, leave in leaves.items()}
        for conviction in history.accused:
            if position == history.judge.position or _holds_back_at(conviction, position):
                proven[conviction.seat] = Out(conviction.seat, Reason.CONVICTED, conviction.raw)
        seats = history.judge.seats
        wished = [seat for seat in seats if seat in wishes and seat not in proven and seat not in held]
        for count in reversed(range(len(wished) + 1)):
            for more in combinations(wished, count):
                silent = held.union(more) - proven.keys()
                outs = proven | {seat: Out(seat, Reason.SILENT, b"") for seat in silent}
                voters = tuple(seat for seat in seats if seat not in outs)
                if (
                    outs
                    and has_quorum(len(seats), [out.reason for out in outs.values()])
                    and (not more or all(self._wishes_out(voter, silent, now) for voter in voters))
                ):
                    return Motion(position, tuple(outs[seat] for seat in sorted(outs)), voters)
        return None

    def allows(self, vote: Message, wishes: Collection[Seat]) -> bool:
        """Whether we may vote for this ballot."""
        history, ballot = self._history, read_ballot(vote)
        history.settle()
        judge = history.judge
        if not judge.round or vote.epoch != judge.position.epoch or not judge.has_been_at(vote.position):
            return False
        try:
            proven = judge.judge_ballot(vote)
        except Malformed:
            return False
        unwanted = {*wishes, *self.held, *self.leaves, *history.convictions}
        if not ballot.seats > self.held or any(
            o.reason is Reason.SILENT and o.seat not in unwanted for o in ballot.outs
        ):
            return False
        if vote.position == judge.position:
            return {each.seat for each in history.accused} <= {each.seat for each in proven}
        return self._may_go_back(vote.position, ballot, proven)

    def _may_go_back(self, position: StepPosition, ballot: Ballot, proven: Collection[Conviction]) -> bool:
        """Only after a double signature, and not far."""
        return (
            any(conviction.offence is Offence.DOUBLE_SIGNATURE for conviction in proven)
            and all(_holds_back_at(conviction, position) for conviction in proven)
            and self._history.is_within_reach(position, ballot.voters(self._history.judge.seats))
        )

    def _last_shared_position(self, unwanted: Collection[Seat]) -> StepPosition:
        history, judge = self._history, self._history.judge
        voters = [seat for seat in judge.seats if seat not in unwanted]
        positions = [self._peers[seat].position for seat in voters if seat != self._seat]
        split = any(position and not judge.has_been_at(position) for position in positions)
        if split and any(conviction.offence is Offence.DOUBLE_SIGNATURE for conviction in history.accused):
            for [first, *_] in history.steps[history.shared_by(voters, len(history.steps)) :]:
                if first.epoch == judge.position.epoch and first.position.slot in history.forks:
                    return first.position
        return judge.position

    def _wishes_out(self, voter: Seat, silent: frozenset[Seat], now: float) -> bool:
        if voter == self._seat:
            return True
        peer = self._peers[voter]
        return bool(peer.status and peer.is_reachable(now) and silent.issubset(peer.status.wishes))


def _holds_back_at(conviction: Conviction, position: StepPosition) -> bool:
    """Whether a judge that has gone back to this position still finds the evidence good."""
    return conviction.offence is Offence.DOUBLE_SIGNATURE or (
        conviction.offence is Offence.OUT_OF_TURN and conviction.evidence[0].position.slot <= position.slot
    )
