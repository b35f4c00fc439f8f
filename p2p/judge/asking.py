"""The rounds of an ask: a race if several seats may move, and then one seat's move.

In a race, every party with a listed seat speaks once. It sends a *claim* for the best move of its seats, which holds
only the priority. Or it sends `wait` if the rules let all its seats do so, or *yields* to another party's claim, which
it quotes. The seat with the highest claim moves in the next round, so a losing move is never revealed.

An `AskAll` is one round, in which each party sends the moves of all its listed seats.

In format 3 a party may answer an ask with `out`, which names seats of its own that go out.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from crypto.batch import Equation
from engine.contract import Ask, AskAll, Move, Priority, Seat, State, Wait
from p2p.judge.dealer import Dealer
from p2p.judge.departures import Departure, read_departures
from p2p.judge.evidence import Cheating, Offence
from p2p.judge.header import Party
from p2p.judge.message import Kind, Message
from p2p.judge.moves import CheckedMove, Moves
from p2p.judge.rounds import Chosen, Content, Deferred, Departing, Round, Rounds, Speaker, Task, Yielding
from p2p.wire.encoding import Malformed, pack, unpack

Departures = Sequence[tuple[Departure, tuple[Party, ...]]]  # each with the parties that voted for it


@dataclass(frozen=True)
class Claim:
    seat: Seat
    priority: Priority


@dataclass
class Asking:
    """One ask. `run` gives the game its answer, and leaves `departures` and `made` for the table's own records."""

    ask: Ask
    state: State
    dealer: Dealer
    seats_in: Collection[Seat]
    read_quote: Callable[[bytes], Message]
    departures: list[tuple[Departure, tuple[Party, ...]]] = field(default_factory=list)
    made: list[CheckedMove] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._format, self._moves = self.dealer.locks.format, Moves(self.state, self.dealer)
        self._header = self._format.header

    def run(self) -> Rounds[object]:
        return self._all_move() if isinstance(self.ask, AskAll) else self._one_moves()

    def _one_moves(self) -> Rounds[tuple[Seat, Move] | None]:
        """The seat that moved and its public move, or None if the game must ask again."""
        choices = self.ask.choices
        seat, priorities = next(iter(choices.items()))
        if len(choices) > 1:
            said = yield Round(
                Task.MOVE,
                self._header.parties_of(choices),
                self._write_claim,
                self._read_claim,
                Offence.FALSE_CLAIM,
                self.ask,
                self._prepare,
            )
            self.departures += (each for read in said.values() if isinstance(read, list) for each in read)
            claims = {read.seat: read.priority for read in said.values() if isinstance(read, Claim)}
            if not claims:
                # Yields with no claim beside them mean that a claimer signed twice.
                all_waited = not self.departures and all(Priority.WAIT in each for each in choices.values())
                return (seat, Wait()) if all_waited else None
            seat = max((each for each in choices if each in claims), key=claims.__getitem__)  # the first of equals
            priorities = (claims[seat],)
        return (yield from self._move(seat, priorities, raced=len(choices) > 1))

    def _prepare(self, party: Party) -> None:
        for seat in self._header.seats_of([party]):
            if seat in self.ask.choices and self.dealer.known.get(seat):
                self.dealer.prepare_hand(seat)

    def _write_claim(self, me: Speaker) -> Content:
        match me.answer:
            case Yielding(claim):
                return Kind.YIELD, claim.raw
            case Departing(departures):
                return Kind.OUT, pack(departures)
            case Chosen(seat, move) if move.priority:
                return Kind.CLAIM, self._spell(Claim(seat, move.priority))
        return (Kind.WAIT,)

    def _read_claim(self, message: Message) -> Claim | Departures | None:
        choices = {
            seat: each for seat, each in self.ask.choices.items() if self._header.party_of[seat] == message.party
        }
        if message.kind is Kind.OUT:
            return self._read_out(message)
        if message.kind is Kind.YIELD:
            quote = self.read_quote(*message.parts(Kind.YIELD, 1))
            if quote.kind not in self._format.quotable:
                raise Malformed
            if (
                quote.kind in (Kind.CLAIM, Kind.OUT)
                and quote.position == message.position
                and quote.party != message.party
            ):
                self._read_claim(quote)
                return None
        elif message.kind is Kind.WAIT:
            message.parts(Kind.WAIT, 0)
            if all(Priority.WAIT in each for each in choices.values()):
                return None
        else:
            [claimed] = message.parts(Kind.CLAIM, 1)
            for claim in (Claim(seat, priority) for seat, each in choices.items() for priority in each if priority):
                if claimed == self._spell(claim):
                    return claim
        raise Cheating(Offence.FALSE_CLAIM)

    def _spell(self, claim: Claim) -> bytes:
        return bytes([claim.priority, claim.seat] if self._format.names_seats else [claim.priority])

    def _read_out(self, message: Message) -> Departures:
        """A party's last seat cannot go this way, since its lock would go with it."""
        message.parts(Kind.OUT, 1)
        departures = read_departures(self._header, message, self.dealer.locks.parties)
        own = {seat for seat in self.seats_in if self._header.party_of[seat] == message.party}
        is_asked = message.party in self._header.parties_of(self.ask.choices)
        if not (is_asked and {departure.seat for departure, _ in departures} < own):
            raise Malformed
        return list(departures)

    def _move(self, seat: Seat, priorities: tuple[Priority, ...], *, raced: bool) -> Rounds[tuple[Seat, Move] | None]:
        def write(me: Speaker) -> Content:
            if isinstance(me.answer, Departing):
                return Kind.OUT, pack(me.answer.departures)
            assert isinstance(me.answer, Chosen)
            return Kind.MOVE, *self._moves.write(me, me.answer)

        def read(message: Message) -> Deferred[CheckedMove] | Departures:
            if message.kind is Kind.OUT and not raced:
                return self._read_out(message)
            if message.kind is not Kind.MOVE:
                raise Malformed
            return self._moves.read(message.context, seat, priorities, message.body)

        party, ask = self._header.party_of[seat], Ask({seat: priorities}, self.ask.subject)
        # No move that can win a race shows a card, so it need not wait until the race is final.
        round = Round(Task.MOVE, [party], write, read, Offence.CARD_NOT_HELD, ask, self._prepare, needs_acks=not raced)
        said = (yield round)[party]
        if not isinstance(said, CheckedMove):
            self.departures += said
            return None
        self.made.append(said)
        return seat, said.move

    def _all_move(self) -> Rounds[dict[Seat, Move]]:
        choices = self.ask.choices

        def write(me: Speaker) -> Content:
            if isinstance(me.answer, Departing):
                return Kind.OUT, pack(me.answer.departures)
            assert isinstance(me.answer, tuple)
            return Kind.MOVES, *(pack(self._moves.write(me, chosen)) for chosen in me.answer)

        def read(message: Message) -> Deferred[tuple[CheckedMove, ...]] | Departures:
            if message.kind is Kind.OUT:
                return self._read_out(message)
            seats = [seat for seat in self._header.seats_of([message.party]) if seat in choices]
            moves, equations = [], list[Equation]()
            for seat, part in zip(seats, message.parts(Kind.MOVES, len(seats)), strict=True):
                move = self._moves.read(message.context, seat, choices[seat], unpack(tuple[bytes, ...], part))
                moves.append(move.value)
                equations += move.equations
            return Deferred(tuple(moves), equations)

        parties = self._header.parties_of(choices)
        said = yield Round(Task.MOVE, parties, write, read, Offence.CARD_NOT_HELD, self.ask, self._prepare)
        for each in said.values():
            if isinstance(each, tuple):
                self.made += each
            else:
                self.departures += each
        self.made.sort(key=lambda each: each.seat)
        return {each.seat: each.move for each in self.made}
