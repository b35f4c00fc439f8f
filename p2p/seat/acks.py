"""Acknowledgements, which keep an honest seat from playing on a fork.

After a step, every seat signs the position that it has reached. The next speakers wait for all those signatures. If a
cheat sent different messages to different seats, their positions differ, and neither gets them all.
"""

from collections import defaultdict
from collections.abc import Callable

from engine.contract import Seat
from p2p.judge.message import Message, Slot, StepPosition
from p2p.seat.history import History

_EARLY = 2  # how many acknowledgements we hold from each seat for positions that we have not reached


class Acks:
    """Collects the acknowledgements of each position. When one has them all, the chain is final up to there."""

    def __init__(self, history: History, seat: Seat, save: Callable[[bytes], None]) -> None:
        self._history, self._seat, self._save = history, seat, save
        self._acks: dict[StepPosition, dict[Seat, Message]] = {}
        self._early: dict[Seat, list[Message]] = defaultdict(list)
        self._needed: dict[StepPosition, tuple[Seat, ...]] = {}  # who must acknowledge each position not yet final
        self._own_slot: Slot = (0, 0)
        self.own_height = 0  # of the latest position that we acknowledged

    @property
    def missing(self) -> tuple[Seat, ...]:
        """Whose acknowledgement the speakers at our position still wait for."""
        history, judge = self._history, self._history.judge
        if not (judge.round and judge.round.needs_acks) or history.final_height == len(history.blocks):
            return ()
        return tuple(seat for seat in judge.seats if seat not in self._acks.get(judge.position, ()))

    @property
    def is_due(self) -> bool:
        """Whether we have yet to acknowledge our position.

        We do so even if we know it to be final: after we have lost our journal, others may still need our signature.
        """
        judge = self._history.judge
        return bool(judge.round and judge.round.needs_acks) and judge.position.slot > self._own_slot

    def held(self, position: StepPosition) -> dict[Seat, Message]:
        return self._acks.get(position, {})

    def receive(self, ack: Message) -> bool:
        """Returns whether it is news."""
        history, height = self._history, self._history.heights.get(ack.position)
        if ack.seat == self._seat:
            self._own_slot = max(self._own_slot, ack.position.slot)
            self.own_height = max(self.own_height, height or 0)
        if ack.body or ack.seat in self.held(ack.position):
            return False
        if height is None and ack.position in history.side_blocks:
            acks = self._acks.setdefault(ack.position, {})
            acks[ack.seat] = ack
            if acks.keys() >= set(history.judge.seats):
                history.acknowledged_aside.add(ack.position)
            return True
        if height is None:
            early = self._early[ack.seat]
            if news := all(ack.position.slot > each.position.slot for each in early):
                early[:] = [*early, ack][-_EARLY:]
            return news
        if height < history.final_height:
            return False
        self._acks.setdefault(ack.position, {})[ack.seat] = ack
        self.update()
        return True

    def update(self) -> None:
        """Call this whenever the chain has moved."""
        history, judge = self._history, self._history.judge
        if judge.position not in self._needed and len(history.blocks) > history.final_height:
            self._needed[judge.position] = judge.seats
            for early in self._early.values():
                for ack in early:
                    if ack.position == judge.position:
                        self._acks.setdefault(ack.position, {}).setdefault(ack.seat, ack)
        for position, seats in list(self._needed.items()):
            height = history.heights.get(position, 0)
            if (
                height > history.final_height
                and len(acks := self.held(position)) >= len(seats)
                and acks.keys() >= {*seats}
            ):
                self._finalise(height, acks)
            if height <= history.final_height:
                del self._needed[position]

    def _finalise(self, height: int, acks: dict[Seat, Message]) -> None:
        history = self._history
        history.final_height = height
        for seat, ack in acks.items():
            if seat != self._seat:
                self._save(ack.raw)  # so that after a crash we can still pass them on
        self._acks = {at: held for at, held in self._acks.items() if history.heights.get(at, 0) >= height}
