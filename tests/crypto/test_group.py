from hashlib import sha256
from itertools import count

import pytest

from crypto import group
from crypto.batch import Batch
from crypto.blinding import blind
from crypto.cards import card_point
from crypto.group import IDENTITY, ORDER, G, Invalid, Point, decode, encode, public_sum, random_scalar, secret_sum
from crypto.hashing import digest
from crypto.shuffle import Mix, generator

FIELD = 2**256 - 2**32 - 977
P = card_point(0)


def is_on_curve(x):
    return x < FIELD and pow(x**3 + 7, (FIELD - 1) // 2, FIELD) == 1


def test_a_digest_frames_its_tag_and_every_part():
    framed = b"\0\0\0\x0cnodealer/1/t" + b"\0\0\0\2ab" + b"\0\0\0\x08" + b"\0\0\0\0\0\0\1\2" + b"\0\0\0\0"
    assert digest("t", b"ab", 258, b"") == sha256(framed).digest()
    assert len({digest("t", b"ab", b"c"), digest("t", b"a", b"bc"), digest("ta", b"bc"), digest("t", b"abc")}) == 4


@pytest.mark.parametrize(("tag", "point"), [("card", card_point), ("generator", generator)])
def test_cards_and_generators_are_hashed_to_the_curve(tag, point):
    for index in range(10):
        trials = (digest(tag, index, trial) for trial in count())
        assert bytes(point(index)) == b"\2" + next(x for x in trials if is_on_curve(int.from_bytes(x)))


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(bytes(IDENTITY), id="identity"),
        pytest.param(b"\0", id="short identity"),
        pytest.param(b"", id="nothing"),
        pytest.param(b"\2" + (5).to_bytes(32), id="off the curve"),
        pytest.param(b"\2" + (FIELD + 1).to_bytes(32), id="second spelling of x = 1"),
        pytest.param(b"\4" + bytes(G)[1:], id="prefix"),
        pytest.param(bytes(G) + b"\0", id="long"),
        pytest.param(group.keys.pubkey_from_prvkey(1, False), id="uncompressed"),
    ],
)
def test_a_point_has_one_encoding_and_is_never_the_identity(data):
    with pytest.raises(Invalid):
        Point.decode(data)


@pytest.mark.parametrize("scalar", [0, ORDER, ORDER + 1, 2**256 - 1])
def test_a_scalar_lies_between_zero_and_the_order(scalar):
    with pytest.raises(Invalid):
        decode(scalar.to_bytes(32), points=0, scalars=1)


def test_a_list_has_exactly_its_length():
    data = encode(G, P, ORDER - 1)
    assert decode(data, points=2, scalars=1) == ([G, P], [ORDER - 1])
    for other in (data[:-1], data[:-32], data + b"\1", data + encode(1)):
        with pytest.raises(Invalid):
            decode(other, points=2, scalars=1)


def test_arithmetic_takes_zero_and_the_identity_in_its_stride():
    assert 0 * G == ORDER * P == 5 * IDENTITY == -IDENTITY == P - P == public_sum([]) == IDENTITY
    assert public_sum([(0, P), (5, IDENTITY), (1, P), (-1, P)]) == IDENTITY
    assert P + IDENTITY == P + P - P == (ORDER + 1) * P == P


@pytest.mark.parametrize("size", [3, 400, 700, 4200])
def test_a_long_sum_equals_the_sum_of_its_products(size):
    """Few distinct points, and their negatives, so that buckets double and cancel."""
    logarithms = [(place % 7 - 3) or 11 for place in range(size)]
    multiples = {k: k * G for k in set(logarithms)}
    scalars = [1, ORDER - 1, 2**255, *(random_scalar() for _ in range(size - 3))]
    expected = sum(k * scalar for k, scalar in zip(logarithms, scalars, strict=True)) * G
    terms = [(scalar, multiples[k]) for k, scalar in zip(logarithms, scalars, strict=True)]
    assert public_sum(terms) == expected
    assert public_sum([*terms, (-1, expected)]) == IDENTITY
    assert secret_sum(*zip(*terms[:3], strict=True)) == public_sum(terms[:3])


def test_false_equations_in_a_batch_do_not_cancel():
    true = [(2, G), (-1, 2 * G)]
    assert Batch([true, true]).holds()
    assert not Batch([true, [(1, P)], [(-1, P)]]).holds()


def test_batch_weights_are_fresh_and_128_bits_long(monkeypatch):
    weights = []
    monkeypatch.setattr("crypto.batch.public_sum", lambda terms: weights.extend(weight for weight, _ in terms))
    for _ in range(64):
        Batch([[(1, P)]]).holds()
    assert len(set(weights)) == 64
    assert max(weights).bit_length() == 128


def test_no_secret_meets_the_variable_time_multiplication(monkeypatch, key, cards):
    library, scalars = group.lib, []

    class Spy:
        def __getattr__(self, name):
            return getattr(library, name)

        def secp256k1_ec_pubkey_tweak_mul(self, context, point, scalar):
            scalars.append(int.from_bytes(scalar))
            return library.secp256k1_ec_pubkey_tweak_mul(context, point, scalar)

    monkeypatch.setattr(group, "lib", Spy())
    context = digest("test")
    key.prove(context)
    key.shares(context, cards[:1])
    cards[0].peek(key.secret)
    Mix(key.public, 4).apply(context, cards)
    Mix(key.public, 1).apply(context, cards[:1])
    assert not scalars
    blind(context, cards)
    key.shares(context, cards)
    assert max(scalars).bit_length() <= 128  # only the public weights


@pytest.mark.parametrize("largest", [2**128 - 1, 2**128])
def test_a_long_sum_of_short_scalars_is_right(largest):
    scalars = [largest, *(3**power % 2**128 for power in range(100, 250))]
    terms = [(scalar, (place + 1) * G) for place, scalar in enumerate(scalars)]
    assert public_sum(terms) == sum(scalar * (place + 1) for place, scalar in enumerate(scalars)) * G
