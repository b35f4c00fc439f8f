"""Mixing, proving and verifying, and the Python peer that does the same job with no proof."""

from mentalpoker import DealerEC

from crypto.batch import Batch
from crypto.cards import Locked, card_point
from crypto.group import G, random_scalar
from crypto.shuffle import Mix, read_mix
from tests.benchmark.unit import Row, a_card, cost, repeated, timed

KEY, CONTEXT = random_scalar() * G, bytes(32)


def deck(size):
    """Mixed once, so that no two of its points are the same."""
    return mix([Locked.openly(card_point(index), KEY) for index in range(size)])[0]


def mix(cards):
    return Mix(KEY, len(cards)).apply(CONTEXT, cards)


def verify(cards, *messages):
    batch = Batch()
    for message in messages:
        cards, equations = read_mix(CONTEXT, KEY, cards, message)
        batch.add(equations)
    assert batch.holds()


def one_mix(size, times):
    cards = deck(size)
    _, message = mix(cards)
    return repeated(lambda: mix(cards), times), repeated(lambda: verify(cards, message), times)


def rows():
    proving, verifying = one_mix(100, 15)
    yield a_card("mix and prove 100 cards", proving, 100, 15)
    yield a_card("verify one mix of 100 cards", verifying, 100, 6.5)

    first = cards = deck(100)
    prepared = [Mix(KEY, 100) for _ in range(15)]
    on_arrival = [timed(lambda each=each: each.apply(CONTEXT, first)) for each in prepared]
    yield a_card("mix and prove 100 cards, from the input's arrival", on_arrival, 100, 8)

    messages = []
    for _ in range(6):
        cards, message = mix(cards)
        messages.append(message)
    yield a_card(
        "verify a chain of six mixes of 100 cards, for each", repeated(lambda: verify(first, *messages)), 600, 3
    )

    large = one_mix(1000, 5)
    yield a_card("mix and prove 1,000 cards", large[0], 1000, 15)
    yield a_card("verify one mix of 1,000 cards", large[1], 1000, 6.5)

    peer = DealerEC(cards=list(range(100)))
    theirs = repeated(lambda: peer.deal(peer.shuffle(peer.new_deck)), 5)
    yield a_card("`mentalpoker` 0.5.0: one seat's shuffle and deal of 100 cards", theirs, 100)
    yield Row("mix, prove and verify, as a share of that", (cost(proving) + cost(verifying)) / cost(theirs), "", 0.167)
