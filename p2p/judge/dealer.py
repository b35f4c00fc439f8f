"""The cryptographic dealer: where every card lies, and the rounds that carry out each of a game's steps.

    the pile              locked by every seat
    a hand, face down     locked by its owner alone
    face up               locked by nobody

A step changes these only after its last round, so one that a removal cuts short can simply be done again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crypto.cards import SALT_SIZE, Locked, card_point, commit_to_card
from crypto.group import Invalid, Point
from crypto.hashing import DIGEST_SIZE
from crypto.shuffle import Mix, read_mix
from engine.contract import Ask, Card, Move, Priority, Rules, Seat, State
from engine.text import Problem
from p2p.judge.evidence import Cheating, Offence
from p2p.judge.message import Kind, Message
from p2p.judge.rebuild import open_list, rebuild
from p2p.judge.rounds import Content, Deferred, Round, Rounds, Speaker, Task, lock_for_all, share, shuffle
from p2p.judge.versions import Version
from p2p.wire.encoding import Malformed


@dataclass(frozen=True)
class FaceDown:
    """A card played face down, with its owner's commitment to which card it is."""

    card: Locked
    commitment: bytes
    context: bytes  # of the move that laid it
    place: int  # among that move's cards


@dataclass(frozen=True)
class _MoveResult:
    """A move, and where it leaves the cards of its hand."""

    move: Move
    hand: list[Locked]
    face_down: Sequence[FaceDown] = ()
    face_up: Sequence[int] = ()


class Dealer:
    """Tracks every locked card, and has one generator of rounds for each `DealerStep` that a game can ask for.

    `secrets` holds the card keys that are known here: a node's own, none for a verifier, or all of them in a replay of
    open hands. `known` has those seats' hands in the clear.
    """

    def __init__(
        self, version: Version, rules: Rules, deck: Sequence[Card], keys: dict[Seat, Point], secrets: Mapping[Seat, int]
    ) -> None:
        self._rules, self._deck, self.keys, self._secrets = rules, deck, keys, secrets
        self._version = version
        self._indexes = {card_point(index): index for index in range(len(deck))}
        self.pile: list[Locked] = []
        self.moved: dict[Seat, tuple[Card, ...]] = {}  # the cards that just entered or left each known hand
        self._clear_table()

    def new_deck(self) -> Rounds[None]:
        self.pile = yield from shuffle(Task.SHUFFLE, self.keys, open_list(self.keys, range(len(self._deck))))
        self._clear_table()

    def deal(self, counts: Mapping[Seat, int]) -> Rounds[None]:
        owners = [seat for seat in self.keys for _ in range(counts.get(seat, 0))]
        due = [(self.pile[place], self.keys.keys() - {owner}) for place, owner in enumerate(owners)]
        shares = yield from share(Task.DEAL, self._version, self.keys, due)
        self.moved = {}
        for owner, point in zip(owners, shares, strict=True):
            self.hands[owner].append(self.pile.pop(0).unlock(point))
            if owner in self.known:
                card = self._deck[self._peek(owner, self.hands[owner][-1])]
                self.known[owner] += (card,)
                self.moved[owner] = (*self.moved.get(owner, ()), card)

    def move(
        self, state: State, seat: Seat, priorities: tuple[Priority, ...], subject: int, *, raced: bool
    ) -> Rounds[Move]:
        """One message holds the move, a mix of the hand that puts its cards on top, and their commitments or shares."""
        said = yield Round(
            Task.MOVE,
            [seat],
            write=self._write_move,
            read=lambda message: self._read_move(message, state, priorities),
            offence=Offence.CARD_NOT_HELD,
            ask=Ask({seat: priorities}, subject),
            needs_acks=not raced,  # no move that can win a race shows a card
        )
        made: _MoveResult = said[seat]
        self.hands[seat] = made.hand
        self.face_up += made.face_up
        if made.face_down:
            self.face_down[seat].append(list(made.face_down))
        if seat in self.known:
            laid = [*made.face_up, *(self._peek(seat, each.card) for each in made.face_down)]
            self.moved = {seat: tuple(self._deck[index] for index in laid)}
            hand = list(self.known[seat])
            for card in self.moved[seat]:
                hand.remove(card)
            self.known[seat] = tuple(hand)
        return made.move

    def turn_over(self, seat: Seat) -> Rounds[Card]:
        """The owner takes its lock off and opens its commitment. The two must show the same card."""
        top = self.face_down[seat][-1][0]

        def read(message: Message) -> int:
            salt, shares = message.parts(Kind.OPEN, 2)
            [index] = self._unlock(message, [top.card], shares)
            if len(salt) != SALT_SIZE or commit_to_card(top.context, index, salt) != top.commitment:
                raise Cheating(Offence.FALSE_OPENING)
            return index

        def write(me: Speaker) -> Content:
            return (
                Kind.OPEN,
                me.keys.salt(top.context, top.place),
                self._version.write_shares(me.keys.card, me.context, [top.card]),
            )

        index: int = (yield Round(Task.SHOW, [seat], write, read, Offence.FALSE_SHARE))[seat]
        del self.face_down[seat][-1][0]
        self.face_up.append(index)
        return self._deck[index]

    def put_back(self, seat: Seat) -> Rounds[None]:
        returned = [(each.card, seat) for each in self.face_down[seat][-1]]
        locked = yield from lock_for_all(Task.PUT_BACK, self._version, self.keys, returned)
        self.pile = yield from shuffle(Task.SHUFFLE, self.keys, self.pile + locked)
        del self.face_down[seat][-1]

    def show_hands(self, seats: Sequence[Seat]) -> Rounds[dict[Seat, tuple[Card, ...]]]:
        held = [(card, seat) for seat in self.keys if seat in seats for card in self.hands[seat]]
        shares = yield from share(Task.SHOW, self._version, self.keys, [(card, [seat]) for card, seat in held])
        shown: dict[Seat, tuple[Card, ...]] = {seat: () for seat in seats if seat in self.keys}
        for (card, seat), point in zip(held, shares, strict=True):
            self.face_up.append(self._index(card.unlock(point).c2))
            shown[seat] += (self._deck[self.face_up[-1]],)
        for seat in shown:
            self.hands[seat] = []
            if seat in self.known:
                self.known[seat] = ()
        return shown

    def remove(self, seat: Seat) -> None:
        """Forgets a seat that is out. Its lock is still on the pile, so nothing can be dealt until `rebuild`."""
        del self.keys[seat], self.hands[seat], self.face_down[seat]
        self.known.pop(seat, None)

    def rebuild(self) -> Rounds[None]:
        self.pile = yield from rebuild(self._version, self.keys, len(self._deck), self.hidden(), self.face_up)

    def hidden(self) -> list[tuple[Locked, Seat]]:
        """Every card that has only its owner's lock."""
        return [
            (card, seat)
            for seat in self.keys
            for card in (*self.hands[seat], *(each.card for move in self.face_down[seat] for each in move))
        ]

    def _clear_table(self) -> None:
        self.hands: dict[Seat, list[Locked]] = {seat: [] for seat in self.keys}
        self.face_down: dict[Seat, list[list[FaceDown]]] = {seat: [] for seat in self.keys}  # move by move
        self.face_up: list[int] = []
        self.known: dict[Seat, tuple[Card, ...]] = {seat: () for seat in self.keys if seat in self._secrets}

    def _write_move(self, me: Speaker) -> Content:
        assert me.move
        said, hand = str(me.move.public()).encode(), self.hands[me.seat]
        if not me.move.cards:
            return Kind.MOVE, said
        indexes = [self._peek(me.seat, card) for card in hand]
        picked: list[int] = []
        for card in me.move.cards:
            picked.append(
                next(at for at, index in enumerate(indexes) if self._deck[index] == card and at not in picked)
            )
        mixed, proof = Mix(self.keys[me.seat], len(hand), first=picked).apply(me.context, hand)
        if me.move.face_up:
            return Kind.MOVE, said, proof, self._version.write_shares(me.keys.card, me.context, mixed[: len(picked)])
        commitments = (
            commit_to_card(me.context, indexes[at], me.keys.salt(me.context, place)) for place, at in enumerate(picked)
        )
        return Kind.MOVE, said, proof, b"".join(commitments)

    def _read_move(self, message: Message, state: State, priorities: tuple[Priority, ...]) -> Deferred[_MoveResult]:
        seat, context = message.seat, message.context
        move = self._legal_move(message, state, priorities)
        count, hand = len(move.cards), self.hands[seat]
        if not count:
            message.parts(Kind.MOVE, 1)
            return Deferred(_MoveResult(move, hand), ())
        _, proof, last = message.parts(Kind.MOVE, 3)
        mixed, equations = read_mix(context, self.keys[seat], hand, proof)
        picked, rest = mixed[:count], mixed[count:]
        if move.face_up:
            shown = self._unlock(message, picked, last)
            if tuple(self._deck[index] for index in shown) != move.cards:
                raise Cheating(Offence.CARD_NOT_HELD)
            return Deferred(_MoveResult(move, rest, face_up=shown), equations)
        if len(last) != count * DIGEST_SIZE:
            raise Malformed
        laid = [FaceDown(card, last[at * DIGEST_SIZE :][:DIGEST_SIZE], context, at) for at, card in enumerate(picked)]
        return Deferred(_MoveResult(move, rest, face_down=laid), equations)

    def _legal_move(self, message: Message, state: State, priorities: tuple[Priority, ...]) -> Move:
        if message.kind is not Kind.MOVE or not message.body:
            raise Malformed
        try:
            move = self._rules.parse(message.body[0].decode("ascii", "replace"))
            state.check(message.seat, move)
        except Problem:
            raise Cheating(Offence.ILLEGAL_MOVE) from None
        if (
            str(move.public()).encode() != message.body[0]
            or move.priority not in priorities
            or len(move.cards) > len(self.hands[message.seat])
        ):
            raise Cheating(Offence.ILLEGAL_MOVE)
        return move

    def _unlock(self, message: Message, cards: Sequence[Locked], shares: bytes) -> list[int]:
        points = self._version.read_shares(message.context, self.keys[message.seat], cards, shares)
        return [self._index(card.unlock(point).c2) for card, point in zip(cards, points, strict=True)]

    def _peek(self, seat: Seat, card: Locked) -> int:
        return self._index(card.peek(self._secrets[seat]))

    def _index(self, point: Point) -> int:
        if point not in self._indexes:
            raise Invalid("not a card of this deck")
        return self._indexes[point]
