"""Cheap stand-ins for the group, the proofs and Ed25519, so that the real judge and party can play many games.

They hide nothing, and anyone could forge them. They are true or false in the same places as the real ones.
"""

import secrets
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache
from hashlib import sha256, sha512
from importlib import import_module
from pkgutil import iter_modules
from types import SimpleNamespace
from unittest.mock import patch

from cryptography.exceptions import InvalidSignature

import crypto.cards
import crypto.signing
import p2p.judge
import p2p.party
from crypto.group import POINT_SIZE, Invalid
from p2p.judge import message
from p2p.party import status


class Zero(int):
    """Every key and every share, so that no lock changes a card."""

    def __bytes__(self):
        return bytes(POINT_SIZE)


def proved(context, data=b""):
    data = secrets.token_bytes(4) + data
    return data + sha256(context + data).digest()[:8]


def holds(context, proof):
    return sha256(context + proof[:-8]).digest()[:8] == proof[-8:]


def checked(context, proof, value):
    if not holds(context, proof):
        raise Invalid("a false stand-in")
    return value


class CardKey:
    def __init__(self, secret):
        self.secret, self.public = secret, Zero()

    def prove(self, context):
        return proved(context)

    def shares(self, context, cards):
        return proved(context)


class Mix:
    def __init__(self, key, size, first=()):
        self._size = size
        if first is not None:
            self.put_on_top(first)

    def put_on_top(self, first):
        rest = [place for place in range(self._size) if place not in first]
        self._order = [*first, *secrets.SystemRandom().sample(rest, len(rest))]

    def apply(self, context, cards):
        return [cards[place] for place in self._order], proved(context, bytes(self._order))


def read_mix(context, key, cards, data):
    order = data[4:-8]
    if sorted(order) != list(range(len(cards))):
        raise Invalid("not a stand-in mix")
    return [cards[place] for place in order], [holds(context, data)]


class Batch(list):
    add = list.extend

    def holds(self):
        return all(self)


class Ed25519:
    def __init__(self, public):
        self._public = public

    def public_key(self):
        return self

    def public_bytes_raw(self):
        return self._public

    def sign(self, data):
        return sha512(self._public + data).digest()

    def verify(self, signature, data):
        if signature != self.sign(data):
            raise InvalidSignature


def read_shares(context, key, cards, data):
    return checked(context, data, [0] * len(cards))


def read_shares_singly(context, key, cards, data):
    return [checked(context, data[12 * at :][:12], 0) for at in range(len(cards))]


def verify_lack(context, key, hand, points, proof):
    checked(context, proof, None)
    if any(card.c2 in points for card in hand):
        raise Invalid("the hand holds one of the cards")


def replacements():
    """For each module, the names to replace."""
    proofs = {
        "G": 0,
        "Point": SimpleNamespace(decode=lambda data: 0),
        "total": sum,
        "card_point": int,
        "encode_cards": lambda cards: repr(cards).encode(),
        "CardKey": CardKey,
        "verify_key": lambda context, key, proof: checked(context, proof, None),
        "read_shares": read_shares,
        "read_shares_singly": read_shares_singly,
        "Mix": Mix,
        "read_mix": read_mix,
        "blind": lambda context, cards: proved(context),
        "read_blinded": lambda context, cards, data: checked(context, data, cards),
        "prove_lack": lambda context, key, hand, points: proved(context),
        "verify_lack": verify_lack,
        "Batch": Batch,
    }
    # Every node would decode the same bytes again.
    readers = {"read_message": lru_cache(4096)(message.read_message), "read_status": lru_cache(64)(status.read_status)}
    yield crypto.cards, {"G": 0}
    yield (
        crypto.signing,
        {
            "Ed25519PrivateKey": SimpleNamespace(from_private_bytes=lambda seed: Ed25519(sha256(seed).digest())),
            "Ed25519PublicKey": SimpleNamespace(from_public_bytes=Ed25519),
        },
    )
    for package, names in ((p2p.judge, proofs), (p2p.party, readers)):
        for module in modules_of(package):
            yield module, {name: value for name, value in names.items() if name in vars(module)}


@cache
def modules_of(package):
    return [import_module(f"{package.__name__}.{each.name}") for each in iter_modules(package.__path__)]


@contextmanager
def stand_in_proofs():
    with ExitStack() as stack:
        for module, names in replacements():
            if names:
                stack.enter_context(patch.multiple(module, **names))
        yield
