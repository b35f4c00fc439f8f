"""Ways to cheat. Each is asked at every round, and gives what its seat says, or None while it has no chance.

The first thing that a cheat says convicts it. Two offences are asked differently:

- for OUT_OF_TURN, ask in the rounds where the seat is not a speaker;
- for DOUBLE_SIGNATURE, the speech is a valid one, to be sent beside the honest one.

Some need three seats, for a race. `needs` names anything else that a short game may not reach: a "challenge" of the
cheat's card, its "second play" with the first still face down, a "discard" by another seat, a "rebuild", "open-hands".
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from inspect import getclosurevars

from crypto.blinding import blind
from crypto.cards import Locked, card_point, commit_to_card
from crypto.group import POINT_SIZE, G, Point, encode, random_scalar, total
from crypto.keys import CardKey
from crypto.shuffle import Mix
from engine.contract import Priority
from engine.ginny_o.moves import Discard
from engine.ginny_o.tiles import RANK
from engine.spicy.cards import FACES
from engine.spicy.moves import Play
from p2p.judge.evidence import Offence
from p2p.judge.message import Kind, sign
from p2p.judge.protocol import SignedResult
from p2p.judge.rounds import Task
from p2p.wire.encoding import pack
from tests.crypto.prover import Prover


@dataclass(frozen=True)
class Cheat:
    name: str
    game: str
    offence: Offence
    speak: Callable  # (round: Round, me: Speaker, judge: Judge) -> Content | None
    needs: str | None


CHEATS = []


def cheat(game, offence, needs=None):
    def register(speak):
        CHEATS.append(Cheat(speak.__name__, game, offence, speak, needs))
        return speak

    return register


def is_mix(round, task=Task.SHUFFLE):
    return round.task is task and round.offence is Offence.FALSE_MIX


def is_race(round):
    return round.ask and len(round.ask.choices) > 1


def has_the_turn(round, me):
    return round.ask and not is_race(round) and Priority.TURN in round.ask.choices[me.seat]


def mix_inputs(round):
    """The key and the cards of a shuffle's round."""
    known = getclosurevars(round.read).nonlocals
    return known["joint"], known["inputs"]


def false_mix(context, key, cards, first):
    """`first` takes the first card's place. The proof is made in good form, so only its equations fail."""
    if len(cards) == 1:
        return Mix(key, 1).apply(context, [first])
    prover = Prover(context, key, cards)
    prover.D[0] = first + Locked(prover.rho[0] * G, prover.rho[0] * key)
    return prover.D, prover.data()


def swapping_mix(round, me):
    """Adding to a card always changes it, where putting a chosen one in its place might not."""
    key, cards = mix_inputs(round)
    swapped = cards[0].lock(card_point(1) - card_point(0))
    return Kind.MIX, false_mix(me.context, key, cards, swapped)[1]


def false_shares(round, me):
    *rest, shares = round.write(me)
    return *rest, bytes(Point.decode(shares[:POINT_SIZE]) + G) + shares[POINT_SIZE:]


def lay_face_down(move, first, me, judge):
    _, proof = false_mix(me.context, me.keys.card.public, judge.protocol.dealer.hands[me.seat], first)
    return Kind.MOVE, str(move.public()).encode(), proof, commit_to_card(me.context, 0, me.keys.salt(me.context, 0))


def any_play(me, judge):
    return Play(judge.protocol.game.state.declarations()[0], cards=judge.protocol.dealer.known[me.seat][:1])


def unheld_card(me, judge):
    held = {card.peek(me.keys.card.secret) for card in judge.protocol.dealer.hands[me.seat]}
    return Locked.openly(
        next(point for point in map(card_point, range(len(held) + 1)) if point not in held), me.keys.card.public
    )


def unheld_play(me, judge):
    state, rack = judge.protocol.game.state, judge.protocol.dealer.known[me.seat]
    sets = ([card for card in state.unplaced() if RANK.get(card) == rank and card not in rack] for rank in range(1, 14))
    return next((play.move for tiles in sets for play in state.plays(tiles) if len(play.move.cards) <= len(rack)), None)


@cheat("spicy", Offence.FALSE_KEY)
def choose_a_key_from_the_others(round, me, judge):
    if round.task is Task.KEY:
        joint = CardKey(random_scalar())
        key = joint.public - total(Point.decode(message.body[0]) for message in judge.heard.values())
        return Kind.KEY, bytes(key), me.keys.toss, joint.prove(me.context)
    return None


@cheat("spicy", Offence.FALSE_KEY)
def show_another_key(round, me, judge):
    key = CardKey(random_scalar())
    return (Kind.KEY, bytes(key.public), me.keys.toss, key.prove(me.context)) if round.task is Task.KEY else None


@cheat("spicy", Offence.FALSE_KEY)
def choose_the_coin(round, me, judge):
    key = me.keys.card
    return (Kind.KEY, bytes(key.public), bytes(32), key.prove(me.context)) if round.task is Task.KEY else None


@cheat("spicy", Offence.FALSE_KEY)
def reuse_a_key_proof_from_another_table(round, me, judge):
    context = judge.position.context(bytes(32), me.seat)
    return round.write(replace(me, context=context)) if round.task is Task.KEY else None


@cheat("spicy", Offence.FALSE_MIX)
def swap_a_card_in_a_mix(round, me, judge):
    return swapping_mix(round, me) if is_mix(round) else None


@cheat("spicy", Offence.FALSE_MIX)
def copy_a_card_in_a_mix(round, me, judge):
    if is_mix(round):
        key, cards = mix_inputs(round)
        return Kind.MIX, false_mix(me.context, key, cards, cards[1])[1]
    return None


@cheat("spicy", Offence.FALSE_MIX)
def drop_a_card_in_a_mix(round, me, judge):
    if is_mix(round):
        key, cards = mix_inputs(round)
        return Kind.MIX, Mix(key, len(cards) - 1).apply(me.context, cards[1:])[1]
    return None


@cheat("spicy", Offence.FALSE_MIX)
def reuse_a_mix_from_another_seat(round, me, judge):
    context = judge.position.context(judge.header.id, me.seat + 1)
    return round.write(replace(me, context=context)) if is_mix(round) else None


@cheat("spicy", Offence.FALSE_SHARE)
def give_a_wrong_share(round, me, judge):
    return false_shares(round, me) if round.task is Task.DEAL else None


@cheat("spicy", Offence.FALSE_SHARE)
def reuse_a_share_from_another_step(round, me, judge):
    context = judge.position._replace(step=judge.position.step + 1).context(judge.header.id, me.seat)
    return round.write(replace(me, context=context)) if round.task is Task.DEAL else None


@cheat("spicy", Offence.MALFORMED)
def answer_a_deal_with_a_move(round, me, judge):
    return (Kind.MOVE, b"pass") if round.task is Task.DEAL else None


@cheat("spicy", Offence.CARD_NOT_HELD)
def play_a_card_not_held(round, me, judge):
    if has_the_turn(round, me):
        return lay_face_down(any_play(me, judge), unheld_card(me, judge), me, judge)
    return None


@cheat("spicy", Offence.CARD_NOT_HELD)
def play_a_card_and_keep_it(round, me, judge):
    if has_the_turn(round, me) and len(hand := judge.protocol.dealer.hands[me.seat]) > 1:
        return lay_face_down(any_play(me, judge), hand[1], me, judge)
    return None


@cheat("spicy", Offence.CARD_NOT_HELD, needs="second play")
def play_a_card_twice(round, me, judge):
    if has_the_turn(round, me) and (played := [*filter(None, judge.protocol.dealer.face_down[me.seat])]):
        return lay_face_down(any_play(me, judge), played[0][0].card, me, judge)
    return None


@cheat("spicy", Offence.ILLEGAL_MOVE)
def declare_illegally(round, me, judge):
    if has_the_turn(round, me):
        declared = next(face for face in FACES.values() if face not in judge.protocol.game.state.declarations())
        return round.write(replace(me, move=replace(any_play(me, judge), declared=declared)))
    return None


@cheat("spicy", Offence.ILLEGAL_MOVE)
def spell_a_move_another_way(round, me, judge):
    return (Kind.MOVE, b"PASS") if has_the_turn(round, me) else None


@cheat("spicy", Offence.MALFORMED)
def play_with_no_commitment(round, me, judge):
    if has_the_turn(round, me):
        return *round.write(replace(me, move=any_play(me, judge)))[:-1], b""
    return None


@cheat("spicy", Offence.ILLEGAL_MOVE)
def claim_the_turn_and_challenge(round, me, judge):
    if has_the_turn(round, me) and round.ask.choices[me.seat] != judge.protocol.game.state.priorities(me.seat):
        return Kind.MOVE, b"challenge number"
    return None


@cheat("spicy", Offence.OUT_OF_TURN)
def move_out_of_turn(round, me, judge):
    return (Kind.MOVE, b"pass") if round.ask and me.seat not in round.speakers else None


@cheat("spicy", Offence.DOUBLE_SIGNATURE)
def tell_two_peers_different_mixes(round, me, judge):
    return round.write(me) if is_mix(round) else None


@cheat("spicy", Offence.FALSE_CLAIM)
def claim_a_turn_that_is_anothers(round, me, judge):
    if is_race(round) and Priority.TURN not in round.ask.choices[me.seat]:
        return Kind.CLAIM, bytes([Priority.TURN])
    return None


@cheat("spicy", Offence.FALSE_CLAIM)
def wait_on_ones_own_turn(round, me, judge):
    return (Kind.WAIT,) if is_race(round) and Priority.WAIT not in round.ask.choices[me.seat] else None


@cheat("spicy", Offence.FALSE_CLAIM)
def yield_to_ones_own_claim(round, me, judge):
    if is_race(round):
        claim = sign(me.keys.signing, judge.header.id, judge.position, me.seat, Kind.CLAIM, bytes([Priority.CHALLENGE]))
        return Kind.YIELD, claim.raw
    return None


@cheat("spicy", Offence.FALSE_OPENING, needs="challenge")
def open_with_another_salt(round, me, judge):
    if round.task is Task.SHOW and round.offence is Offence.FALSE_SHARE:
        return Kind.OPEN, bytes(32), round.write(me)[2]
    return None


@cheat("spicy", Offence.FALSE_SHARE, needs="challenge")
def open_to_another_card(round, me, judge):
    if round.task is Task.SHOW and round.write(me)[0] is Kind.OPEN:
        kind, salt, shares = round.write(me)
        card = judge.protocol.dealer.face_down[me.seat][-1][0].card
        other = card_point(1 if card.peek(me.keys.card.secret) == card_point(0) else 0)
        return kind, salt, bytes(card.c2 - other) + shares[POINT_SIZE:]
    return None


@cheat("spicy", Offence.FALSE_ENDING)
def sign_another_result(round, me, judge):
    if round.task is Task.SIGN:
        return Kind.END, pack(SignedResult(tuple(score + 1 for score in judge.protocol.result.scores), (me.seat,))), b""
    return None


@cheat("spicy", Offence.FALSE_ENDING)
def name_a_convicted_seat_that_is_not_at_the_table(round, me, judge):
    return (*round.write(me)[:-1], bytes([6])) if round.task is Task.SIGN else None


@cheat("spicy", Offence.FALSE_KEY, needs="open-hands")
def publish_another_card_key(round, me, judge):
    if round.task is Task.SHOW and round.offence is Offence.FALSE_KEY:
        return Kind.CARD_KEY, encode(me.keys.card.secret + 1)
    return None


@cheat("spicy", Offence.FALSE_MIX, needs="rebuild")
def swap_a_card_in_the_fresh_deck(round, me, judge):
    return swapping_mix(round, me) if is_mix(round, Task.REBUILD) else None


@cheat("spicy", Offence.FALSE_MIX, needs="rebuild")
def hide_a_held_card_from_a_rebuild(round, me, judge):
    if is_mix(round, Task.REBUILD):
        key, cards = mix_inputs(round)
        if len(cards) < len(judge.protocol.game.deck):
            return Kind.MIX, false_mix(me.context, key, cards, Locked.openly(G, key))[1]
    return None


@cheat("spicy", Offence.FALSE_SHARE, needs="rebuild")
def lock_a_copy_falsely(round, me, judge):
    return false_shares(round, me) if round.task is Task.REBUILD and round.offence is Offence.FALSE_SHARE else None


@cheat("spicy", Offence.FALSE_BLINDING, needs="rebuild")
def blind_other_cards(round, me, judge):
    if round.offence is Offence.FALSE_BLINDING:
        cards = getclosurevars(round.read).nonlocals["cards"]
        return Kind.BLIND, blind(me.context, [cards[-1], *cards[1:]])
    return None


@cheat("spicy", Offence.FALSE_SHARE, needs="rebuild")
def spoil_a_tag(round, me, judge):
    if round.task is Task.REBUILD and round.offence is Offence.FALSE_SHARE:
        content = false_shares(round, me)
        return content if len(content[1]) > len(judge.protocol.game.deck) * POINT_SIZE else None
    return None


@cheat("ginny-o", Offence.CARD_NOT_HELD)
def place_tiles_not_held(round, me, judge):
    """Mixes and unlocks its real tiles, and names others."""
    if round.ask and judge.protocol.game.state.drawn and (move := unheld_play(me, judge)):
        hand = judge.protocol.dealer.hands[me.seat]
        mixed, proof = Mix(me.keys.card.public, len(hand)).apply(me.context, hand)
        return Kind.MOVE, str(move).encode(), proof, me.keys.card.shares(me.context, mixed[: len(move.cards)])
    return None


@cheat("ginny-o", Offence.CARD_NOT_HELD)
def place_tiles_forged_in_the_rack(round, me, judge):
    """Unlocks the very tiles that it names, having slipped them into its mix."""
    if round.ask and judge.protocol.game.state.drawn and (move := unheld_play(me, judge)):
        key, deck = me.keys.card.public, judge.protocol.game.deck
        prover = Prover(me.context, key, judge.protocol.dealer.hands[me.seat])
        forged = [Locked.openly(card_point(deck.index(card)), key) for card in move.cards]
        prover.D[: len(forged)] = forged
        return Kind.MOVE, str(move).encode(), prover.data(), me.keys.card.shares(me.context, forged)
    return None


@cheat("ginny-o", Offence.CARD_NOT_HELD)
def return_a_different_tile(round, me, judge):
    if round.ask and judge.protocol.game.state.drawn:
        return lay_face_down(Discard(cards=("AS",)), unheld_card(me, judge), me, judge)
    return None


@cheat("ginny-o", Offence.CARD_NOT_HELD)
def return_a_tile_and_keep_it(round, me, judge):
    if round.ask and judge.protocol.game.state.drawn:
        return lay_face_down(Discard(cards=("AS",)), judge.protocol.dealer.hands[me.seat][1], me, judge)
    return None


@cheat("ginny-o", Offence.FALSE_SHARE, needs="discard")
def lock_a_returned_tile_falsely(round, me, judge):
    return false_shares(round, me) if round.task is Task.PUT_BACK else None


@cheat("ginny-o", Offence.FALSE_MIX, needs="discard")
def tamper_with_the_shuffle_of_the_box(round, me, judge):
    return swapping_mix(round, me) if is_mix(round) and judge.protocol.dealer.hidden() else None


@cheat("ginny-o", Offence.FALSE_SHARE)
def show_another_rack(round, me, judge):
    return false_shares(round, me) if round.task is Task.SHOW and round.offence is Offence.FALSE_SHARE else None
