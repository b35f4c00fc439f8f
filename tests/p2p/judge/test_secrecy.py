"""These try what a coalition has: its keys, its salts and the transcript. The rest is the DDH assumption."""

from collections import Counter
from itertools import combinations, permutations

import pytest

from crypto.cards import Locked, card_point, commit_to_card, from_halves
from crypto.group import POINT_SIZE, decode, encode, total
from crypto.shuffle import Mix, read_mix
from p2p.judge.judge import Checking
from p2p.judge.keys import SeatKeys, new_seed
from p2p.judge.message import Kind
from p2p.judge.rounds import Speaker, Task, shuffle
from tests.p2p.cheats import mix_inputs
from tests.p2p.judge.lockstep import silent
from tests.p2p.judge.short import at, short_game

HONEST = 1


def ciphertexts(lockstep):
    """The outputs of every mix, of a pile or of a hand."""
    for message in lockstep.messages():
        if message.kind is Kind.MIX or (message.kind is Kind.MOVE and message.body[1:]):
            data = message.body[message.kind is Kind.MOVE]
            count = max(1, (len(data) - 8 * 33 - 4 * 32) // (2 * 33 + 3 * 32))
            yield from from_halves(decode(data[: 2 * count * POINT_SIZE], points=2 * count)[0])


def opened_by_the_others(lockstep, cards):
    """Try every set of their keys, with and without any share that the honest seat has published."""
    others = [keys.card.secret for seat, keys in enumerate(lockstep.keys) if seat != HONEST]
    sums = [sum(some) for size in range(len(others) + 1) for some in combinations(others, size)]
    indexes = {card_point(index): index for index in range(len(lockstep.judge.protocol.game.deck))}
    transcript, opened = lockstep.transcript, set()
    for card in cards:
        share = lockstep.keys[HONEST].card.secret * card.c1
        for each in (card, card.unlock(share)) if bytes(share) in transcript else (card,):
            opened |= {indexes.get(each.peek(secret)) for secret in sums}
    return opened - {None}


def held(lockstep, seats):
    points = [card_point(index) for index in range(len(lockstep.judge.protocol.game.deck))]
    hidden = lockstep.judge.protocol.dealer.hidden()
    return {points.index(card.peek(lockstep.keys[seat].card.secret)) for card, seat in hidden if seat in seats}


@pytest.mark.parametrize("leaver", [None, 0], ids=["no rebuild", "rebuild"])
def test_all_other_seats_together_open_only_their_own_cards_and_the_face_up_ones(leaver):
    lockstep = short_game("spicy").play(until=at("race", 2))
    theirs = held(lockstep, (0, 2))
    if leaver is not None:
        lockstep.remove(silent(leaver))
    dealer = lockstep.play().judge.protocol.dealer
    assert dealer.hands[HONEST]
    assert any(dealer.face_down[HONEST])
    assert opened_by_the_others(lockstep, ciphertexts(lockstep)) == theirs | held(lockstep, (0, 2)) | {*dealer.face_up}
    assert not opened_by_the_others(lockstep, [card for card, seat in dealer.hidden() if seat == HONEST] + dealer.pile)


def test_only_a_challenged_cards_commitment_can_be_opened():
    lockstep = short_game("spicy").play()
    messages, size = lockstep.messages(), len(lockstep.judge.protocol.game.deck)
    plays = [each for each in messages if each.seat == HONEST and each.kind is Kind.MOVE and each.body[1:]]
    opened = []
    for play in plays:
        salts = [b"", bytes(32), play.context, *(part for each in messages for part in each.body if len(part) == 32)]
        salts += [lockstep.keys[seat].salt(play.context, 0) for seat in (0, 2)]
        guesses = {commit_to_card(play.context, index, salt) for index in range(size) for salt in salts}
        opened.append(play.body[2] in guesses)
    assert opened == [False, True]


def test_a_transcript_holds_no_secret_and_no_bare_card():
    lockstep = short_game("spicy").play()
    secrets = [secret for keys in lockstep.keys for secret in (keys.seed, encode(keys.card.secret))]
    points = [bytes(card_point(index)) for index in range(len(lockstep.judge.protocol.game.deck))]
    assert not [each for each in secrets + points if each in lockstep.transcript]


def test_a_played_card_cannot_be_traced_to_its_draw():
    lockstep = short_game("spicy").play(until=at("move"))
    dealer = lockstep.judge.protocol.dealer
    dealt = list(dealer.hands[HONEST])
    lockstep.step()
    after = [card for card, seat in dealer.hidden() if seat == HONEST]
    assert len(after) == len(dealt)
    assert not {half for card in dealt for half in (card.c1, card.c2)} & {
        half for card in after for half in (card.c1, card.c2)
    }


@pytest.mark.parametrize("honest", range(3))
def test_one_honest_seat_makes_the_order_uniform(honest):
    keys = [SeatKeys(new_seed()) for _ in range(3)]
    public = {seat: each.card.public for seat, each in enumerate(keys)}
    joint, secret = total(public.values()), sum(each.card.secret for each in keys)
    points, orders, trials = [card_point(index) for index in range(3)], Counter(), 180
    for _ in range(trials):
        cards = [Locked.openly(point, joint) for point in points]
        rounds = shuffle(Task.SHUFFLE, public, cards)
        round = next(rounds)
        for seat in range(3):
            assert round.speakers == [seat]
            if seat == honest:  # the others leave the cards exactly as they are
                cards = read_mix(b"", joint, cards, round.write(Speaker(seat, keys[seat], b""))[1])[0]
            round = rounds.send({seat: cards}) if seat < 2 else None
        orders[tuple(points.index(card.peek(secret)) for card in cards)] += 1
    chi_squared = sum((orders[order] - trials / 6) ** 2 / (trials / 6) for order in permutations(range(3)))
    assert len(orders) == 6
    assert chi_squared < 50  # a fair shuffle exceeds this about once in 10^9 runs


def test_nobody_can_follow_a_returned_tile():
    """Its former owner holds every other key, and leaves the box in order at each shuffle."""
    owner, places = 0, []
    lockstep = short_game("ginny-o", 2, {"stall-rounds": "24"}, checking=Checking.IN_BULK)
    judge, joint = lockstep.judge, sum(keys.card.secret for keys in lockstep.keys)
    while judge.round.task is not Task.SHOW:
        if judge.round.task is not Task.PUT_BACK or judge.awaited == (owner,):
            lockstep.step()
            continue
        dealer = judge.protocol.dealer
        [[returned]] = dealer.face_down[owner]
        before = {card.c1 for card in (*dealer.pile, returned.card)}
        lockstep.step()
        key, cards = mix_inputs(judge.round)
        in_order = Mix(key, len(cards), first=range(len(cards)))
        lockstep.accept(lockstep.sign(owner, Kind.MIX, in_order.apply(lockstep.speaker(owner).context, cards)[1]))
        lockstep.step()
        assert not before & {card.c1 for card in dealer.pile}
        assert not opened_by_the_others(lockstep, dealer.pile)
        tile = returned.card.peek(lockstep.keys[owner].card.secret)
        places.append([card.peek(joint) for card in dealer.pile].index(tile))
    assert len(places) == 24
    assert len(set(places)) > 2  # of six; a fair shuffle fails this about once in 10^10 runs
