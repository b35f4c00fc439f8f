"""The cryptographic dealer: where every card lies, and the rounds that carry out each of a game's steps.

    the pile              locked by every seat
    a hand, face down     locked by its owner alone
    face up               locked by nobody

A step changes these only after its last round, so one that a removal cuts short can simply be done again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crypto.cards import SALT_SIZE, Locked
from crypto.shuffle import Mix
from engine.contract import BrokenContract, Card, Move, Seat
from p2p.judge.deck import Deck
from p2p.judge.events import OpenedSeal
from p2p.judge.evidence import Cheating, Offence
from p2p.judge.finding import find
from p2p.judge.giving import Gift, give
from p2p.judge.keys import PartyKeys
from p2p.judge.locks import Locks
from p2p.judge.message import Kind, Message
from p2p.judge.rebuild import rebuild
from p2p.judge.rounds import Content, Round, Rounds, Speaker, Task


@dataclass(frozen=True)
class FaceDown:
    """A card played face down, with its owner's commitment to which card it is."""

    card: Locked
    commitment: bytes
    move: Move  # that laid it, as everyone saw it
    context: bytes  # of that move
    place: int  # among that move's cards


@dataclass(frozen=True)
class Taken:
    """Where a move leaves the cards of its hand."""

    hand: list[Locked]
    face_down: Sequence[FaceDown] = ()
    face_up: Sequence[int] = ()


@dataclass(frozen=True)
class PreparedHand:
    """The work for a hand's next move that does not depend on which cards it takes."""

    cards: tuple[Locked, ...]
    indexes: list[int]  # each card's place in the deck
    mix: Mix


class Dealer:
    """Tracks every locked card, and has one generator of rounds for each `DealerStep` that is not an ask.

    `secrets` holds the card keys that are known here: a node's own, none for a verifier, or all of them in a replay of
    open hands. `known` has those seats' hands in the clear.
    """

    def __init__(self, locks: Locks, deck: Sequence[Card], secrets: Mapping[Seat, int]) -> None:
        self.locks, self.deck, self._format, self._secrets = locks, Deck(deck), locks.format, secrets
        self.seats = list(locks.keys)  # that have a hand
        self.pile: list[Locked] = []
        self.moved: dict[Seat, tuple[Card, ...]] = {}  # the cards that last entered or left each known hand
        self.opened: list[OpenedSeal] = []
        self.in_use: Sequence[int] = range(len(deck))  # the places in the deck of the cards that are in play
        self._prepared: dict[Seat, PreparedHand] = {}
        self._clear_table()

    def new_deck(self, indexes: Sequence[int]) -> Rounds[None]:
        self.pile = yield from self.locks.shuffle(Task.SHUFFLE, self.locks.open_list(indexes))
        self.in_use = indexes
        self._clear_table()

    def deal(self, counts: Mapping[Seat, int]) -> Rounds[None]:
        owners = [seat for seat in self.seats for _ in range(counts.get(seat, 0))]
        if len(owners) > len(self.pile):
            raise BrokenContract("a Deal asks for more cards than the pile holds")
        due = [(self.pile[place], self.locks.all_but(owner)) for place, owner in enumerate(owners)]
        shares = yield from self.locks.share(Task.DEAL, due)
        self.moved = {}
        for owner, point in zip(owners, shares, strict=True):
            self._add_to_hand(owner, self.pile.pop(0).unlock(point))

    def give(self, receivers: Mapping[Seat, Seat]) -> Rounds[None]:
        gifts = [
            Gift(giver, receiver, [each.card for each in self.face_down[giver][-1]])
            for giver, receiver in sorted(receivers.items())
            if giver in self.seats and receiver in self.seats
        ]
        given = (yield from give(self.locks, gifts)) if gifts else []
        self.moved = {}
        for gift in given:
            del self.face_down[gift.giver][-1]
            for card in gift.cards:
                self._add_to_hand(gift.receiver, card)

    def find(self, card: Card) -> Rounds[Seat | None]:
        return find(self.locks, self.deck, self.hands, card)

    def prepare_hand(self, seat: Seat) -> None:
        """For a seat of our own, while its player thinks."""
        cards = tuple(self.hands[seat])
        if seat not in self._prepared or self._prepared[seat].cards != cards:
            indexes = [self.peek(seat, card) for card in cards]
            self._prepared[seat] = PreparedHand(cards, indexes, Mix(self.locks.keys[seat], len(cards), first=None))

    def use_prepared_hand(self, seat: Seat) -> PreparedHand:
        """Hands it out only once, since two proofs with one mix would give the hand's order away."""
        self.prepare_hand(seat)
        return self._prepared.pop(seat)

    def take_cards(self, seat: Seat, taken: Taken) -> None:
        """Moves the cards of a move whose step is complete."""
        self.hands[seat] = taken.hand
        self.face_up += taken.face_up
        if taken.face_down:
            self.face_down[seat].append(list(taken.face_down))
        if seat in self.known:
            laid = (self.deck.name_of(each.card, self._secrets[seat]) for each in taken.face_down)
            self.moved[seat] = (*(self.deck.names[index] for index in taken.face_up), *laid)
            hand = list(self.known[seat])
            for card in self.moved[seat]:
                hand.remove(card)
            self.known[seat] = tuple(hand)

    def turn_over(self, seat: Seat) -> Rounds[Card]:
        """The owner takes its lock off and opens its commitment. The two must show the same card."""
        top, party = self.face_down[seat][-1][0], self._format.header.party_of[seat]

        def read(message: Message) -> tuple[int, bytes]:
            salt, shares = message.parts(Kind.OPEN, 2)
            [index] = self.unlock(message.context, seat, [top.card], shares)
            if not self.opens(top, index, salt):
                raise Cheating(Offence.FALSE_OPENING)
            return index, salt

        def write(me: Speaker) -> Content:
            shares = self._format.write_shares(self.locks.card_key(me, [seat]), me.context, [top.card])
            return Kind.OPEN, self.salt_of(me.keys, seat, top), shares

        index, salt = (yield Round(Task.SHOW, [party], write, read, Offence.FALSE_SHARE))[party]
        card: Card = self.deck.names[index]
        del self.face_down[seat][-1][0]
        self.face_up.append(index)
        sealed = self._format.sealed(top.context, index, card, salt)
        self.opened.append(OpenedSeal(seat, card, top.commitment, salt, sealed))
        return card

    def put_back(self, seat: Seat) -> Rounds[None]:
        yield from self.shuffle_in([(each.card, seat) for each in self.face_down[seat][-1]])
        del self.face_down[seat][-1]

    def shuffle_in(self, cards: Sequence[tuple[Locked, Seat]]) -> Rounds[None]:
        """Returns cards that have only their owner's lock to the pile, unseen."""
        if cards:
            locked = yield from self.locks.lock_for_all(Task.PUT_BACK, cards)
            self.pile = yield from self.locks.shuffle(Task.SHUFFLE, self.pile + locked)

    def show_hands(self, seats: Sequence[Seat]) -> Rounds[dict[Seat, tuple[Card, ...]]]:
        held = [(card, seat) for seat in self.seats if seat in seats for card in self.hands[seat]]
        shares = yield from self.locks.share(Task.SHOW, [(card, [seat]) for card, seat in held])
        shown: dict[Seat, tuple[Card, ...]] = {seat: () for seat in seats if seat in self.seats}
        for (card, seat), point in zip(held, shares, strict=True):
            self.face_up.append(self.deck.index_of(card.unlock(point).c2))
            shown[seat] += (self.deck.names[self.face_up[-1]],)
        for seat in shown:
            self.hands[seat] = []
            if seat in self.known:
                self.known[seat] = ()
        return shown

    def remove(self, seat: Seat) -> None:
        """Forgets a seat that is out. Its hidden cards are missing from the pile until `shuffle_in` or `rebuild`."""
        self.seats.remove(seat)
        del self.hands[seat], self.face_down[seat]
        self.known.pop(seat, None)

    def rebuild(self) -> Rounds[None]:
        self.pile = yield from rebuild(self.locks, self.in_use, self.hidden(), self.face_up)

    def hidden(self) -> list[tuple[Locked, Seat]]:
        """Every card that has only its owner's lock."""
        return [
            (card, seat)
            for seat in self.seats
            for card in (*self.hands[seat], *(each.card for move in self.face_down[seat] for each in move))
        ]

    def unlock(self, context: bytes, seat: Seat, cards: Sequence[Locked], shares: bytes) -> list[int]:
        """Which cards of the deck these are, by their owner's shares. Raises `Invalid`."""
        points = self._format.read_shares(context, self.locks.keys[seat], cards, shares)
        return [self.deck.index_of(card.unlock(point).c2) for card, point in zip(cards, points, strict=True)]

    def peek(self, seat: Seat, card: Locked) -> int:
        return self.deck.index_of(card.peek(self._secrets[seat]))

    def commitment(self, context: bytes, index: int, salt: bytes) -> bytes:
        return self._format.commitment(context, index, self.deck.names[index], salt)

    def opens(self, laid: FaceDown, index: int, salt: bytes) -> bool:
        return len(salt) == SALT_SIZE and self.commitment(laid.context, index, salt) == laid.commitment

    def salt_of(self, keys: PartyKeys, seat: Seat, laid: FaceDown) -> bytes:
        """Of a card of our own, which an earlier release may have laid."""
        salt = keys.salt(laid.context, laid.place, laid.card)
        if self.opens(laid, self.peek(seat, laid.card), salt):
            return salt
        return keys.earlier_salt(laid.context, laid.place)

    def _add_to_hand(self, seat: Seat, card: Locked) -> None:
        self.hands[seat].append(card)
        if seat in self.known:
            name = self.deck.name_of(card, self._secrets[seat])
            self.known[seat] += (name,)
            self.moved[seat] = (*self.moved.get(seat, ()), name)

    def _clear_table(self) -> None:
        self.hands: dict[Seat, list[Locked]] = {seat: [] for seat in self.seats}
        self.face_down: dict[Seat, list[list[FaceDown]]] = {seat: [] for seat in self.seats}  # move by move
        self.face_up: list[int] = []
        self.known: dict[Seat, tuple[Card, ...]] = {seat: () for seat in self.seats if seat in self._secrets}
