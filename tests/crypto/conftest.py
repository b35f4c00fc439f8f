import pytest

from crypto.cards import Locked, card_point
from crypto.group import G, random_scalar
from crypto.keys import CardKey


@pytest.fixture
def key():
    return CardKey(random_scalar())


@pytest.fixture
def cards(key):
    """Cards 0 to 3, locked by `key`."""
    masks = [random_scalar() for _ in range(4)]
    return [Locked(r * G, card_point(index) + r * key.public) for index, r in enumerate(masks)]
