"""A seat's secret keys, and the public keys that the header lists for it."""

import secrets
from dataclasses import dataclass, replace

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from crypto.group import ORDER
from crypto.hashing import digest
from crypto.keys import CardKey
from crypto.signing import SigningKey, is_signed, is_usable_key
from p2p.wire.encoding import Bytes32, Bytes64, pack

SEED_SIZE = 32


@dataclass(frozen=True)
class Entry:
    """A seat's public keys, made fresh for one table, and certified by its player's lasting `identity` key."""

    identity: Bytes32
    signing_key: Bytes32
    link_key: Bytes32
    commitment: Bytes32  # to the card key and the share of the coin toss
    certificate: Bytes64

    def certified(self) -> bytes:
        return pack([self.signing_key, self.link_key, self.commitment])

    def is_genuine(self) -> bool:
        usable = is_usable_key(self.identity) and is_usable_key(self.signing_key)
        return usable and is_signed(self.identity, "certificate", self.certified(), self.certificate)


class SeatKeys:
    """A seat's secret keys. All derive from one seed, which is saved once, so a crash cannot lose a later secret."""

    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self.signing = SigningKey(digest("secret/signing", seed))
        self.card = CardKey(int.from_bytes(digest("secret/card", seed)) % (ORDER - 1) + 1)
        self.link = X25519PrivateKey.from_private_bytes(digest("secret/link", seed))
        self.toss = digest("secret/toss", seed)

    def salt(self, context: bytes, place: int) -> bytes:
        return digest("secret/salt", self.seed, context, place)

    def entry(self, identity_seed: bytes) -> Entry:
        identity = SigningKey(identity_seed)
        commitment = commit_to_key(self.signing.public, bytes(self.card.public), self.toss)
        entry = Entry(identity.public, self.signing.public, self.link.public_key().public_bytes_raw(), commitment, b"")
        return replace(entry, certificate=identity.sign("certificate", entry.certified()))


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_SIZE)


def commit_to_key(signing_key: bytes, card_key: bytes, toss: bytes) -> bytes:
    return digest("key-commitment", signing_key, card_key, toss)
