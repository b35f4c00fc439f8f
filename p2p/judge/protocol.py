"""A whole table as one sequence of rounds: show the keys, play the game, sign the result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, assert_never

from crypto.group import G, Point, decode, encode
from crypto.hashing import digest
from crypto.keys import verify_key
from engine.contract import Ask, Deal, DealerStep, Event, HandEvent, NewDeck, PutBack, Seat, ShowHands, TurnOver, Wait
from p2p.judge.dealer import Dealer
from p2p.judge.events import Moment, Reason, Rebuilt, WentOut
from p2p.judge.evidence import Cheating, Offence, Unproven
from p2p.judge.header import Header
from p2p.judge.keys import commit_to_key
from p2p.judge.message import Kind, Message
from p2p.judge.race import race
from p2p.judge.rounds import Content, Round, Rounds, Speaker, Task
from p2p.judge.versions import version_of
from p2p.wire.encoding import pack

T = TypeVar("T")


class Removal(Exception):
    """Thrown into the protocol, at whatever round it has reached, when a vote is complete."""

    def __init__(self, outs: Sequence[WentOut]) -> None:
        self.outs = outs


@dataclass(frozen=True)
class SignedResult:
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]


class TableProtocol:
    """The order of a table's rounds. `run` yields them one by one, and is thrown a `Removal` when a ballot passes.

    It runs the game's `flow`, records each event in `moments`, and has the `Dealer` carry out each `DealerStep`.
    """

    def __init__(
        self,
        header: Header,
        secrets: Mapping[Seat, int],
        read_quote: Callable[[bytes], Message],
        convicted: Collection[Seat],
    ) -> None:
        self._header, self._secrets, self._read_quote, self._convicted = header, secrets, read_quote, convicted
        self._version = version_of(header)
        self.seats = tuple(range(len(header.players)))  # still at the table
        self.coin = b""
        self.game = header.new_game(coin=0)  # stands in until the coin is tossed
        self.dealer: Dealer | None = None
        self.result: SignedResult | None = None
        self.open_keys: Mapping[Seat, int] = {}
        self.moments: list[Moment] = []
        self._pile_is_lost = False

    def run(self) -> Rounds[None]:
        yield from self._despite_removals(self._show_keys)
        yield from self._play()
        self.result = SignedResult(self.game.state.scores, self.game.state.winners())
        yield from self._despite_removals(self._sign_result)
        if self._header.options["open-hands"] and self.dealer:
            yield from self._despite_removals(self._open_hands)

    def _despite_removals(self, rounds: Callable[[], Rounds[None]]) -> Rounds[None]:
        while True:
            try:
                return (yield from rounds())
            except Removal as removal:
                self._remove(removal.outs)

    def _show_keys(self) -> Rounds[None]:
        """Each seat reveals the card key and the toss that the header commits it to, so none can be fitted later."""

        def write(me: Speaker) -> Content:
            return Kind.KEY, bytes(me.keys.card.public), me.keys.toss, me.keys.card.prove(me.context)

        def read(message: Message) -> tuple[Point, bytes]:
            encoded, toss, proof = message.parts(Kind.KEY, 3)
            entry, key = self._header.players[message.seat].entry, Point.decode(encoded)
            if commit_to_key(entry.signing_key, encoded, toss) != entry.commitment:
                raise Cheating(Offence.FALSE_KEY)
            verify_key(message.context, key, proof)
            return key, toss

        shown = yield Round(Task.KEY, self.seats, write, read, Offence.FALSE_KEY)
        self.coin = digest("coin", self._header.id, *(shown[seat][1] for seat in self.seats))
        self.game = self._header.new_game(int.from_bytes(self.coin))
        for seat in self.game.state.playing:
            if seat not in self.seats:
                self.game.remove(seat)
        keys = {seat: shown[seat][0] for seat in self.seats}
        self.dealer = Dealer(self._version, self._header.rules, self.game.deck, keys, self._secrets)

    def _play(self) -> Rounds[None]:
        flow, answer = self.game.flow(), None
        while len(self.seats) > 1:
            try:
                item = flow.send(answer)
            except StopIteration:
                return
            if isinstance(item, Event):
                self._report(item)
                answer = None
            else:
                answer = yield from self._finish(item)

    def _finish(self, step: DealerStep) -> Rounds[object]:
        """Carries out one of the game's steps. If a seat goes out meanwhile, it rebuilds the pile and starts again."""
        assert self.dealer
        while len(self.seats) > 1:
            try:
                if self._pile_is_lost and not isinstance(step, NewDeck):
                    yield from self.dealer.rebuild()
                    self._pile_is_lost = False
                    self._report(Rebuilt(len(self.dealer.pile)))
                    if isinstance(step, Ask):
                        break  # the game must ask again, since the choices have changed
                self._pile_is_lost = False
                return (yield from self._carry_out(self.dealer, step))
            except Removal as removal:
                self._remove(removal.outs)
        return None

    def _carry_out(self, dealer: Dealer, step: DealerStep) -> Rounds[object]:
        match step:
            case NewDeck():
                yield from dealer.new_deck()
            case Deal(counts):
                yield from dealer.deal(counts)
            case Ask():
                return (yield from self._ask(dealer, step))
            case TurnOver(seat):
                if seat in self.seats:
                    return (yield from dealer.turn_over(seat))
            case PutBack(seat):
                if seat in self.seats:
                    yield from dealer.put_back(seat)
            case ShowHands(seats):
                return (yield from dealer.show_hands(seats))
            case _:
                assert_never(step)
        return None

    def _ask(self, dealer: Dealer, ask: Ask) -> Rounds[object]:
        seat, priorities = next(iter(ask.choices.items()))
        if len(ask.choices) > 1:
            if not (won := (yield from race(ask, self._read_quote))):
                # Yields with no claim beside them mean that a claimer signed twice; then the game asks again.
                return (seat, Wait()) if all(Wait.priority in each for each in ask.choices.values()) else None
            seat, priorities = won[0], (won[1],)
        return seat, (
            yield from dealer.move(self.game.state, seat, priorities, ask.subject, raced=len(ask.choices) > 1)
        )

    def _sign_result(self) -> Rounds[None]:
        """Each seat also names those whom it holds convicted, so that their evidence cannot be cut out of the file."""
        assert self.result
        result, everyone = pack(self.result), range(len(self._header.players))
        parts = 2 if self._version.binds_evidence else 1

        def write(me: Speaker) -> Content:
            return Kind.END, *(result, bytes(sorted(self._convicted)))[:parts]

        def read(message: Message) -> None:
            signed, *rest = message.parts(Kind.END, parts)
            named = b"".join(rest)
            if signed != result or named != bytes(seat for seat in everyone if seat in named):
                raise Cheating(Offence.FALSE_ENDING)
            if not all(seat in self._convicted for seat in named):
                raise Unproven

        is_last = not (self._header.options["open-hands"] and self.dealer)
        yield Round(Task.SIGN, self.seats, write, read, Offence.FALSE_ENDING, is_last=is_last)

    def _open_hands(self) -> Rounds[None]:
        """Only once all have signed the result, so that no key is public while a game could still go on."""

        def read(message: Message) -> int:
            assert self.dealer
            _, [secret] = decode(message.parts(Kind.CARD_KEY, 1)[0], points=0, scalars=1)
            if secret * G != self.dealer.keys[message.seat]:
                raise Cheating(Offence.FALSE_KEY)
            return secret

        self.open_keys = yield Round(
            Task.SHOW,
            self.seats,
            lambda me: (Kind.CARD_KEY, encode(me.keys.card.secret)),
            read,
            Offence.FALSE_KEY,
            is_last=True,
        )

    def _remove(self, outs: Sequence[WentOut]) -> None:
        for out in outs:
            self.seats = tuple(seat for seat in self.seats if seat != out.seat)
            if not self.result:
                self.game.remove(out.seat)
                if self.dealer:
                    self.dealer.remove(out.seat)
                    self._pile_is_lost = True
            elif out.reason is Reason.CONVICTED:
                # Only a conviction changes a result. A seat that is merely missing may hold a fully signed copy.
                self.game.remove(out.seat)
                self.result = replace(self.result, winners=self.game.state.winners())
            self._report(out)

    def _report(self, event: Event) -> None:
        if isinstance(event, HandEvent) and self.dealer:
            event = replace(event, cards=self.dealer.moved.get(event.seat, ()))
        self.moments.append(Moment(event, self.game.state, dict(self.dealer.known) if self.dealer else {}))
