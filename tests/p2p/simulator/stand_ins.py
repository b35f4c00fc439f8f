"""Cheap stand-ins for the group, the proofs and Ed25519, so that the real judge and seat can play many games.

They hide nothing, and anyone could forge them. They are true or false in the same places as the real ones.
"""

import secrets
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from hashlib import sha256, sha512
from types import SimpleNamespace
from unittest.mock import patch

from cryptography.exceptions import InvalidSignature

from crypto.group import Invalid
from p2p.judge import message
from p2p.seat import status


class Zero(int):
    """Every key and every share, so that no lock changes a card."""

    def __bytes__(self):
        return b"zero"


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
        rest = [place for place in range(size) if place not in first]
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


@contextmanager
def stand_in_proofs():
    read_message = lru_cache(4096)(message.read_message)  # every node would decode the same bytes again
    replacements = {
        "crypto.signing": {
            "Ed25519PrivateKey": SimpleNamespace(from_private_bytes=lambda seed: Ed25519(sha256(seed).digest())),
            "Ed25519PublicKey": SimpleNamespace(from_public_bytes=Ed25519),
        },
        "crypto.cards": {"G": 0},
        "p2p.judge.keys": {"CardKey": CardKey},
        "p2p.judge.protocol": {
            "G": 0,
            "Point": SimpleNamespace(decode=lambda data: 0),
            "verify_key": lambda context, key, proof: checked(context, proof, None),
        },
        "p2p.judge.rounds": {"total": sum, "Mix": Mix, "read_mix": read_mix},
        "p2p.judge.dealer": {"card_point": int, "Mix": Mix, "read_mix": read_mix},
        "p2p.judge.rebuild": {
            "total": sum,
            "card_point": int,
            "blind": lambda context, cards: proved(context),
            "read_blinded": lambda context, cards, data: checked(context, data, cards),
        },
        "p2p.judge.versions": {"read_shares": read_shares, "read_shares_singly": read_shares_singly},
        "p2p.judge.judge": {"Batch": Batch},
        "p2p.seat.machine": {"read_message": read_message, "read_status": lru_cache(64)(status.read_status)},
        "p2p.seat.packets": {"read_message": read_message},
    }
    with ExitStack() as stack:
        for module, names in replacements.items():
            stack.enter_context(patch.multiple(module, **names))
        yield
