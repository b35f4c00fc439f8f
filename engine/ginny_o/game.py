"""A game of Ginny-O, from the draw for first player to the showing of the racks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.contract import (
    Ask,
    Card,
    Deal,
    Drew,
    Flow,
    Move,
    NewDeck,
    Priority,
    PutBack,
    Seat,
    Setup,
    ShowHands,
    changed,
)
from engine.ginny_o.events import Began, Discarded, Ended, Ending, Exchanged, Passed, Placed, Showed, ShowedRack, Tied
from engine.ginny_o.moves import Discard, Draw, Exchange, Pass, Place
from engine.ginny_o.position import Position
from engine.ginny_o.scoring import Extension
from engine.ginny_o.slots import can_play
from engine.ginny_o.state import GinnyOState
from engine.ginny_o.tiles import RACK, full_box, height, in_order, penalty


class GinnyO:
    """One game of Ginny-O. `flow` runs it from the first draw to the final scores."""

    def __init__(self, setup: Setup) -> None:
        nothing = (0,) * setup.players
        self._first_is_named = setup.first is not None
        self.deck = full_box(setup.players, setup.options["jokers"])
        self.state = GinnyOState(
            turn=setup.first or 0,
            playing=tuple(range(setup.players)),
            deck=self.deck,
            extension=Extension(setup.options["extension"]),
            stall_rounds=setup.options["stall-rounds"],
            position=Position(setup.options["board"]),
            racks=nothing,
            points=nothing,
            penalties=nothing,
            idle=nothing,
        )

    def flow(self) -> Flow[None]:
        if not self._first_is_named:
            yield from self._draw_for_first()
        yield NewDeck()
        yield from self._deal(self.state.playing, RACK)
        yield Began(self.state.turn)
        while not (ending := self._ending()):
            yield from self._take_turn()
        self._set(ending=ending)
        yield from self._show_racks()
        yield Ended(ending)

    def remove(self, seat: Seat) -> None:
        state = self.state
        self._set(
            playing=tuple(other for other in state.playing if other != seat),
            racks=changed(state.racks, seat, -state.racks[seat]),
            drawn=state.drawn and seat != state.turn,
        )
        self._give_turn(state.turn)

    def _draw_for_first(self) -> Flow[None]:
        drawing, in_box = self.state.playing, 0
        while len(drawing) > 1:
            if in_box < len(drawing):  # a shuffle is slow, so ties draw on from the same box while it lasts
                yield NewDeck()
                in_box = len(self.deck)
            in_box -= len(drawing)
            yield from self._deal(drawing, 1)
            shown = yield from self._show(drawing)
            self._set(racks=(0,) * len(self.state.racks))
            heights = {seat: height(shown[seat][0]) for seat in self._still_in(drawing)}
            for seat in heights:
                yield Showed(seat, shown[seat][0])
            # If all who tied have left, the others start afresh.
            drawing = tuple(seat for seat in heights if heights[seat] == max(heights.values())) or self.state.playing
            if len(drawing) > 1:
                yield Tied(drawing)
        self._give_turn(drawing[0])

    def _take_turn(self) -> Flow[None]:
        """Or the half of one that comes before or after the draw."""
        seat = self.state.turn
        if not self.state.box and not self.state.racks[seat]:
            yield from self._make(seat, Pass())
        elif answer := (yield Ask({seat: (Priority.TURN,)})):
            yield from self._make(*answer)

    def _make(self, seat: Seat, move: Move) -> Flow[None]:
        if isinstance(move, Draw):
            self._set(drawn=True)
            yield from self._deal((seat,), 1)
            return
        state, count = self.state, len(move.cards)
        self._set(racks=changed(state.racks, seat, -count), idle=changed(state.idle, seat, 1), drawn=False)
        self._give_turn(seat + 1)
        match move:
            case Place():
                yield from self._place(seat, move)
            case Discard():
                yield Discarded(seat)
                yield PutBack(seat)
            case Exchange():
                yield Exchanged(seat, count)
                yield PutBack(seat)
                yield from self._deal((seat,), count)
            case Pass():
                yield Passed(seat)

    def _place(self, seat: Seat, move: Place) -> Flow[None]:
        state = self.state
        melds = state.score(move)
        points = sum(meld.points for meld in melds)
        self._set(
            position=state.position.after(move), points=changed(state.points, seat, points), idle=(0,) * len(state.idle)
        )
        yield Placed(seat, move, melds, points, self.state.points[seat])
        yield from self._deal((seat,), min(RACK - self.state.racks[seat], self.state.box))

    def _deal(self, seats: tuple[Seat, ...], count: int) -> Flow[None]:
        if not count or not self._still_in(seats):
            return
        yield Deal(dict.fromkeys(self._still_in(seats), count))
        for seat in self._still_in(seats):
            self._set(racks=changed(self.state.racks, seat, count))
        for seat in self._still_in(seats):
            yield Drew(seat, count)

    def _ending(self) -> Ending | None:
        state = self.state
        if state.drawn:
            return None
        # Only a play changes what can be played.
        if not any(state.idle) and not can_play(state.position, list(state.unplaced().elements())):
            return Ending.NO_PLAY
        # Only a play empties the box, so if it is empty, every turn since the last play was a pass.
        if not state.box and state.idle_rounds:
            return Ending.ALL_PASSED
        return Ending.STALLED if state.idle_rounds >= state.stall_rounds else None

    def _show_racks(self) -> Flow[None]:
        shown = yield from self._show(self.state.playing)
        for seat in self.state.playing:
            rack = in_order(shown.get(seat, ()))
            self._set(penalties=changed(self.state.penalties, seat, penalty(rack)))
            yield ShowedRack(seat, rack, penalty(rack), self.state.scores[seat])

    def _show(self, seats: tuple[Seat, ...]) -> Flow[Mapping[Seat, tuple[Card, ...]]]:
        holding = tuple(seat for seat in seats if self.state.racks[seat])
        return (yield ShowHands(holding)) if holding else {}

    def _still_in(self, seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
        return tuple(seat for seat in seats if seat in self.state.playing)

    def _give_turn(self, seat: Seat) -> None:
        """To this seat, or else to the next one that is playing."""
        self._set(turn=self.state.after(seat - 1)[0])

    def _set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
