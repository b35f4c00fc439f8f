"""What a seat tells its player: the events that are final, and who is awaited."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from engine.contract import Priority, Seat
from p2p.judge.message import Kind
from p2p.judge.rounds import Round, Task
from p2p.notices import CheckWords, Notice, Waiting
from p2p.seat.acks import Acks
from p2p.seat.drop_requests import DropRequests
from p2p.seat.history import History
from p2p.seat.status import Peer
from p2p.seat.voting import Voting
from p2p.wire.wordlist import check_words

_USUAL_CONFIRMATION = 0.75  # seconds; a shorter wait for acknowledgements is not worth a word


def awaited(round: Round, history: History, acks: Acks, voting: Voting) -> tuple[Task, tuple[Seat, ...]]:
    """What the table is waiting for, and from whom.

    A seat is named only if the messages that we hold, and can pass on to it, are enough for it to act.
    """
    judge = history.judge
    if voting.halted:
        return Task.VOTE, voting.awaited
    if missing := acks.missing:
        return Task.CONFIRM, missing
    if round.ask and not any(message.kind is Kind.CLAIM for message in judge.heard.values()):
        # A seat that need not move holds nobody up until there is a claim for it to yield to.
        due = tuple(seat for seat in judge.awaited if Priority.WAIT not in round.ask.choices[seat])
        return round.task, due or judge.awaited
    return round.task, judge.awaited


class Reporter:
    """Compares the seat's state with what its player has been told, and tells the difference."""

    def __init__(
        self,
        history: History,
        voting: Voting,
        requests: DropRequests,
        peers: Mapping[Seat, Peer],
        tell: Callable[[Notice], None],
    ) -> None:
        self._history, self._voting, self._drop_requests, self._peers, self._tell = (
            history,
            voting,
            requests,
            peers,
            tell,
        )
        self._moments_told, self._coin_told = 0, b""
        self._waiting: Waiting | None = None
        self._facts: object = None
        self._height, self._height_since = 0, 0.0

    def tell_events(self, *, to_the_tip: bool) -> None:
        history, protocol = self._history, self._history.judge.protocol
        if protocol.coin != self._coin_told and (history.final_height or history.is_over):
            self._coin_told = protocol.coin
            self._tell(CheckWords(check_words(protocol.coin)))
        for moment in protocol.moments[self._moments_told : None if to_the_tip else history.final_moments]:
            self._moments_told += 1
            self._tell(moment)

    def tell_waiting(self, task: Task, seats: tuple[Seat, ...], now: float) -> None:
        history, voting, requests, judge = self._history, self._voting, self._drop_requests, self._history.judge
        if self._height != len(history.blocks):
            self._height, self._height_since = len(history.blocks), now
        if task is Task.CONFIRM and now - self._height_since < _USUAL_CONFIRMATION:
            return
        unreachable = {seat: self._peers[seat].heard_at for seat in judge.seats if seat in requests.unreachable}
        overdue = tuple(seat for seat in seats if seat in requests.overdue)
        waiting = Waiting(task, seats, judge.seats, unreachable, self._requesters(now), overdue)
        facts = waiting, voting.voters, len(voting.leaves), len(judge.convictions), sum(map(len, voting.halts.values()))
        if facts != self._facts:
            self._facts = facts
            silent = sorted(requests.silent(voting.voters - voting.proven_outs.keys()))
            if voting.halted and not silent and not voting.can_go_on_without(()):
                silent = list(seats)  # our halt names voters who have gone, and we cannot go on without them
            removable = tuple(seat for seat in silent if voting.can_go_on_without({seat, *unreachable}))
            waiting = replace(waiting, removable=removable, needed=() if removable else tuple(silent))
            if waiting != self._waiting:
                self._waiting = waiting
                self._tell(waiting)

    def _requesters(self, now: float) -> dict[Seat, tuple[Seat, ...]]:
        judge = self._history.judge
        requesters: dict[Seat, tuple[Seat, ...]] = {}
        for requester, request in self._drop_requests.known(now).items():
            if requester in judge.seats and requester not in judge.header.bots:
                for seat in request.against:
                    if seat in judge.seats and seat not in self._voting.leaves and seat not in judge.convictions:
                        requesters[seat] = (*requesters.get(seat, ()), requester)
        return requesters
