"""One seat's move as the parts of a message: its text, the proofs for its cards, and who made it."""

from collections.abc import Sequence
from dataclasses import dataclass

from crypto.group import Invalid
from crypto.hashing import DIGEST_SIZE
from crypto.lack import prove_lack, verify_lack
from crypto.shuffle import read_mix
from engine.contract import Move, Priority, Seat, State, places_of
from engine.text import Problem
from p2p.judge.dealer import Dealer, FaceDown, Taken
from p2p.judge.events import MadeBy
from p2p.judge.evidence import Cheating, Offence
from p2p.judge.rounds import Chosen, Deferred, Speaker
from p2p.wire.encoding import Malformed, pack, unpack


@dataclass(frozen=True)
class Help:
    """The last part of a move in format 3."""

    made_by: MadeBy
    hints: int  # that the seat has taken so far


@dataclass(frozen=True)
class CheckedMove:
    seat: Seat
    move: Move  # as everyone sees it
    taken: Taken
    help: Help | None


class Moves:
    """Writes and reads the moves that can be made in one state."""

    def __init__(self, state: State, dealer: Dealer) -> None:
        self._state, self._dealer, self._format = state, dealer, dealer.locks.format

    def write(self, me: Speaker, chosen: Chosen) -> list[bytes]:
        dealer, seat, move = self._dealer, chosen.seat, chosen.move
        key, hand, parts = dealer.locks.card_key(me, [seat]), dealer.hands[seat], [str(move.public()).encode()]
        if move.cards:
            prepared = dealer.use_prepared_hand(seat)
            indexes = prepared.indexes
            places = places_of(move.cards, [dealer.deck.names[index] for index in indexes])
            prepared.mix.put_on_top(places)
            mixed, mix = prepared.mix.apply(me.context, hand)
            picked, hand = mixed[: len(places)], mixed[len(places) :]
            if move.face_up:
                parts += mix, self._format.write_shares(key, me.context, picked)
            else:
                salts = (me.keys.salt(me.context, place, card) for place, card in enumerate(picked))
                sealed = (
                    dealer.commitment(me.context, indexes[at], salt) for at, salt in zip(places, salts, strict=True)
                )
                parts += mix, b"".join(sealed)
        if lack := self._state.lack(seat, move.public()):
            parts.append(prove_lack(me.context, key, hand, dealer.deck.points_of(lack.cards)))
        if self._format.names_seats:
            parts.append(pack(Help(chosen.made_by, me.hints.get(seat, 0))))
        return parts

    def read(
        self, context: bytes, seat: Seat, priorities: Sequence[Priority], parts: Sequence[bytes]
    ) -> Deferred[CheckedMove]:
        if not parts:
            raise Malformed
        dealer, move, proofs = self._dealer, self._legal_move(parts[0], seat, priorities), list(parts[1:])
        help = unpack(Help, proofs.pop() if proofs else b"") if self._format.names_seats else None
        lack = self._state.lack(seat, move)
        if len(proofs) != (2 if move.cards else 0) + (1 if lack else 0):
            raise Malformed
        taken = (
            self._read_cards(context, seat, move, *proofs[:2])
            if move.cards
            else Deferred(Taken(dealer.hands[seat]), ())
        )
        if lack:
            points = dealer.deck.points_of(lack.cards)
            try:
                verify_lack(context, dealer.locks.keys[seat], taken.value.hand, points, proofs[-1])
            except Invalid:
                raise Cheating(Offence.FALSE_HOLDING) from None
        return Deferred(CheckedMove(seat, move, taken.value, help), taken.equations)

    def _legal_move(self, text: bytes, seat: Seat, priorities: Sequence[Priority]) -> Move:
        try:
            move = self._format.header.rules.parse(text.decode("ascii", "replace"))
            self._state.check(seat, move)
        except Problem:
            raise Cheating(Offence.ILLEGAL_MOVE) from None
        if (
            str(move.public()).encode() != text
            or move.priority not in priorities
            or len(move.cards) > len(self._dealer.hands[seat])
        ):
            raise Cheating(Offence.ILLEGAL_MOVE)
        return move

    def _read_cards(self, context: bytes, seat: Seat, move: Move, mix: bytes, last: bytes) -> Deferred[Taken]:
        """The mix of the hand puts the move's cards on top. `last` has their shares, or their commitments."""
        dealer, count = self._dealer, len(move.cards)
        mixed, equations = read_mix(context, dealer.locks.keys[seat], dealer.hands[seat], mix)
        picked, rest = mixed[:count], mixed[count:]
        if move.face_up:
            shown = dealer.unlock(context, seat, picked, last)
            if tuple(dealer.deck.names[index] for index in shown) != move.cards:
                raise Cheating(Offence.CARD_NOT_HELD)
            return Deferred(Taken(rest, face_up=shown), equations)
        if len(last) != count * DIGEST_SIZE:
            raise Malformed
        laid = [
            FaceDown(card, last[place * DIGEST_SIZE :][:DIGEST_SIZE], move, context, place)
            for place, card in enumerate(picked)
        ]
        return Deferred(Taken(rest, face_down=laid), equations)
