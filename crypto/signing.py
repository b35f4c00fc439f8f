"""Ed25519, always over a tagged digest, so that a signature made for one purpose serves no other."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from crypto.hashing import digest

SIGNATURE_SIZE = 64


class SigningKey:
    def __init__(self, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = self._key.public_key().public_bytes_raw()

    def sign(self, purpose: str, data: bytes) -> bytes:
        return self._key.sign(digest(purpose, data))


def is_signed(public: bytes, purpose: str, data: bytes, signature: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, digest(purpose, data))
    except InvalidSignature:
        return False
    return True
