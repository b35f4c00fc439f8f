import random

import pytest

from crypto import dleq
from crypto.batch import Batch
from crypto.cards import Locked, card_point, encode_cards
from crypto.group import IDENTITY, ORDER, POINT_SIZE, SCALAR_SIZE, G, Invalid, random_scalar
from crypto.hashing import digest
from crypto.shuffle import Mix, expect_mix, read_mix
from tests.crypto.prover import Prover, running_products

CONTEXT = digest("test")
HALF = pow(2, -1, ORDER)


def accepted(X, C, data, context=CONTEXT):
    try:
        return Batch(read_mix(context, X, C, data)[1]).holds()
    except Invalid:
        return False


def faces(key, cards):
    points = [card_point(index) for index in range(4)]
    return [points.index(card.peek(key.secret)) for card in cards]


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_mix_holds_the_same_cards_in_new_ciphertexts(key, cards, size):
    mixed, data = Mix(key.public, size).apply(CONTEXT, cards[:size])
    assert accepted(key.public, cards[:size], data)
    assert read_mix(CONTEXT, key.public, cards[:size], data)[0] == mixed
    assert sorted(faces(key, mixed)) == list(range(size))
    assert not {card.c1 for card in mixed} & {card.c1 for card in cards}


def test_picked_cards_come_out_on_top_in_order(key, cards):
    mixed, data = Mix(key.public, 4, first=[3, 1]).apply(CONTEXT, cards)
    assert faces(key, mixed)[:2] == [3, 1]
    assert accepted(key.public, cards, data)


def test_the_cards_can_be_picked_after_the_rest_of_the_work_is_done(key, cards):
    mix = Mix(key.public, 4, first=None)
    mix.put_on_top([2, 0])
    mixed, data = mix.apply(CONTEXT, cards)
    assert faces(key, mixed)[:2] == [2, 0]
    assert accepted(key.public, cards, data)


def test_a_blank_made_ahead_serves_one_mix_and_never_a_pick(key, cards):
    expect_mix(len(cards))
    picked, _ = Mix(key.public, len(cards), first=[2]).apply(b"", cards)
    assert picked[0].peek(key.secret) == cards[2].peek(key.secret)
    one, other = (Mix(key.public, len(cards)).apply(b"", cards)[0] for _ in range(2))
    assert not {card.c1 for card in one} & {card.c1 for card in (*other, *picked)}


def test_a_mix_never_proves_twice_with_the_same_randomness(key, cards):
    mix = Mix(key.public, 4)
    mix.apply(CONTEXT, cards)
    with pytest.raises(RuntimeError):
        mix.apply(digest("other"), cards)


def test_seeding_python_does_not_seed_a_mix(key, cards):
    orders, masks, before = set(), set(), random.getstate()
    for _ in range(12):
        random.seed(1)
        mixed, _ = Mix(key.public, 4).apply(CONTEXT, cards)
        orders.add(tuple(faces(key, mixed)))
        masks |= {card.c1 for card in mixed}
    random.setstate(before)
    assert len(orders) > 1
    assert len(masks) == 12 * 4


def test_a_proof_made_from_the_specification_is_accepted(key, cards):
    assert accepted(key.public, cards, Prover(CONTEXT, key.public, cards).data())


@pytest.mark.parametrize(
    "name", ["context", "X", "C", "D", "state", "cA", "cB", "cd", "cdelta", "cDelta", "c0", "E1", "E2"]
)
def test_the_challenges_hash(key, cards, name):
    assert not accepted(key.public, cards, Prover(CONTEXT, key.public, cards, unhashed=name).data())


def test_a_mix_counts_only_in_its_own_context(key, cards):
    assert not accepted(key.public, cards, Mix(key.public, 4).apply(CONTEXT, cards)[1], digest("other"))


class Doubler(Prover):
    """Doubles the first card and halves its weight. Only the last product gives that away.

    Each of its children hides the product, and so breaks exactly one other check.
    """

    def __init__(self, *statement):
        super().__init__(*statement)
        self.D[0] += self.D[0]
        self.rho[0] *= 2

    def committed_b(self, powers):
        return [powers[0] * HALF, *powers[1:]]


class StartsTheProductElsewhere(Doubler):
    def products(self, v, wanted):
        return running_products([wanted * pow(running_products(v[1:])[-1], -1, ORDER), *v[1:]])


class MultipliesOtherValues(Doubler):
    def multiplied_b(self, powers):
        return powers


class JumpsToTheLastProduct(Doubler):
    def products(self, v, wanted):
        return [*running_products(v)[:-1], wanted]


class WeighsWithOtherValues(Doubler):
    def committed_b(self, powers):
        return powers

    def applied_b(self, powers):
        return super().committed_b(powers)


class ShiftsAFirstHalf(Prover):
    def __init__(self, *statement):
        super().__init__(*statement)
        self.D[0] += Locked(G, IDENTITY)


class SwapsACard(Prover):
    def __init__(self, *statement):
        super().__init__(*statement)
        self.D[0] += Locked(IDENTITY, card_point(9) - card_point(0))


@pytest.mark.parametrize("forger", [Doubler, StartsTheProductElsewhere])
def test_the_products_must_start_and_end_right(key, cards, forger):
    with pytest.raises(Invalid, match="false shuffle"):
        read_mix(CONTEXT, key.public, cards, forger(CONTEXT, key.public, cards).data())


@pytest.mark.parametrize(
    ("equation", "forger"),
    [*enumerate([MultipliesOtherValues, JumpsToTheLastProduct, WeighsWithOtherValues, ShiftsAFirstHalf, SwapsACard])],
)
def test_each_equation_stops_a_forgery_that_passes_all_the_others(key, cards, equation, forger):
    _, equations = read_mix(CONTEXT, key.public, cards, forger(CONTEXT, key.public, cards).data())
    assert not Batch(equations).holds()
    assert [place for place, each in enumerate(equations) if not Batch([each]).holds()] == [equation]


@pytest.mark.parametrize("size", [1, 3])
def test_every_value_of_a_mix_is_checked(key, cards, size):
    _, data = Mix(key.public, size).apply(CONTEXT, cards[:size])
    scalars_from = (2 * size + (8 if size > 1 else 0)) * POINT_SIZE
    signs, last_bytes = range(0, scalars_from, POINT_SIZE), range(len(data) - 1, scalars_from, -SCALAR_SIZE)
    for at in (*signs, *last_bytes):
        assert not accepted(key.public, cards[:size], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])


@pytest.mark.parametrize("size", [1, 3])
def test_a_mix_has_one_length(key, cards, size):
    _, data = Mix(key.public, size).apply(CONTEXT, cards[:size])
    for other in (b"", data[:-1], data + b"\1", data + data[-SCALAR_SIZE:], data[2 * POINT_SIZE :]):
        assert not accepted(key.public, cards[:size], other)


def one_card_mix(X, card, mask, rho):
    before, after = encode_cards([card]), encode_cards([card + mask])
    return after + dleq.prove(rho, mask.c1, X, mask.c2, digest("shuffle", CONTEXT, bytes(X), before, after))


def test_one_card_cannot_be_swapped(key, cards):
    X, rho = key.public, random_scalar()
    assert accepted(X, cards[:1], one_card_mix(X, cards[0], Locked(rho * G, rho * X), rho))
    swapping = Locked(rho * G, rho * X + card_point(9) - card_point(0))
    assert not accepted(X, cards[:1], one_card_mix(X, cards[0], swapping, rho))


def test_the_proof_for_one_card_fits_no_other_card(key, cards):
    [mixed], data = Mix(key.public, 1).apply(CONTEXT, cards[:1])
    mask = Locked(mixed.c1 - cards[0].c1, mixed.c2 - cards[0].c2)
    assert not accepted(key.public, cards[1:2], encode_cards([cards[1] + mask]) + data[2 * POINT_SIZE :])


def test_one_card_left_as_it_was_is_refused_without_a_crash(key, cards):
    assert not accepted(key.public, cards[:1], one_card_mix(key.public, cards[0], Locked(IDENTITY, IDENTITY), 1))


def test_a_mixer_cannot_strip_a_card_to_the_identity(key):
    cards = [Locked.openly(card_point(index), key.public) for index in range(2)]
    prover = Prover(CONTEXT, key.public, cards)
    prover.rho[0], prover.D[0] = -1, Locked(IDENTITY, card_point(0))
    with pytest.raises(Invalid, match="not a point"):
        read_mix(CONTEXT, key.public, cards, prover.data())


def test_keys_that_cancel_out_do_not_crash_the_verifier(cards):
    assert accepted(IDENTITY, cards, Mix(IDENTITY, 4).apply(CONTEXT, cards)[1])
    assert not accepted(IDENTITY, cards, SwapsACard(CONTEXT, IDENTITY, cards).data())
