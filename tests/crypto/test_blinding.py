import pytest

from crypto import dleq
from crypto.blinding import blind, read_blinded
from crypto.cards import card_point, halves
from crypto.group import G, Invalid, encode, public_sum, random_scalar
from crypto.hashing import digest
from crypto.shuffle import Mix

CONTEXT = digest("test")


def blinding(cards, b, spoil=lambda Q: Q, unhashed=None, message=CONTEXT):
    """Written from docs/proofs.md."""
    A, P = b * G, halves(cards)
    Q = spoil([b * point for point in P])
    values = {"context": CONTEXT, "A": bytes(A), "P": encode(*P), "Q": encode(*Q)}
    seed = digest("blinding", *(value for name, value in values.items() if name != unhashed))
    weights = [int.from_bytes(digest("blinding-weight", seed, i)[:16]) for i in range(len(P))]
    folded = (public_sum(zip(weights, points, strict=True)) for points in (P, Q))
    return encode(A, *Q) + dleq.prove(b, A, *folded, message)


def tags(key, cards):
    return [card.peek(key.secret) for card in read_blinded(CONTEXT, cards, blind(CONTEXT, cards))]


def test_equal_cards_get_equal_tags_that_are_not_the_cards(key, cards):
    [copy], _ = Mix(key.public, 1).apply(CONTEXT, cards[2:3])
    found = tags(key, [*cards, copy])
    assert found[4] == found[2]
    assert len(set(found)) == 4
    assert not set(found) & {card_point(index) for index in range(4)}


def test_tags_differ_from_one_blinding_to_the_next(key, cards):
    assert tags(key, cards[:1]) != tags(key, cards[:1])


@pytest.mark.parametrize("name", ["context", "A", "P", "Q"])
def test_the_weights_hash(cards, name):
    read_blinded(CONTEXT, cards, blinding(cards, random_scalar()))
    with pytest.raises(Invalid):
        read_blinded(CONTEXT, cards, blinding(cards, random_scalar(), unhashed=name))


def test_the_folded_proof_has_the_context_as_its_message(cards):
    with pytest.raises(Invalid):
        read_blinded(CONTEXT, cards, blinding(cards, random_scalar(), message=b""))


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda Q: [2 * Q[0], 2 * Q[1], *Q[2:]], id="a second scalar for one card"),
        pytest.param(lambda Q: [*Q[2:4], *Q[:2], *Q[4:]], id="two cards change places"),
        pytest.param(lambda Q: [Q[0] + G, Q[1] - G, *Q[2:]], id="errors that cancel"),
        pytest.param(lambda Q: [*Q[:-1], G], id="the last half"),
        pytest.param(lambda Q: [0 * point for point in Q], id="identities"),
    ],
)
def test_every_half_is_multiplied_by_the_same_scalar(cards, spoil):
    with pytest.raises(Invalid):
        read_blinded(CONTEXT, cards, blinding(cards, random_scalar(), spoil))


def test_a_blinding_has_one_length(cards):
    data = blind(CONTEXT, cards)
    for other in (b"", data[:-1], data + b"\0", blind(CONTEXT, cards[:3])):
        with pytest.raises(Invalid):
            read_blinded(CONTEXT, cards, other)
