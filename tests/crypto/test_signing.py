import pytest

from crypto.signing import SigningKey, is_signed, is_usable_key

KEY = SigningKey(bytes(range(32)))
SIGNATURE = KEY.sign("message", b"data")
ED25519_ORDER = 2**252 + 27742317777372353535851937790883648493


def test_a_signature_holds_for_one_key_purpose_and_message():
    assert is_signed(KEY.public, "message", b"data", SIGNATURE)
    assert not is_signed(SigningKey(bytes(32)).public, "message", b"data", SIGNATURE)
    assert not is_signed(KEY.public, "certificate", b"data", SIGNATURE)
    assert not is_signed(KEY.public, "message", b"date", SIGNATURE)


def test_signing_again_gives_the_same_bytes():
    assert KEY.sign("message", b"data") == SIGNATURE


def test_nobody_can_make_a_second_signature_from_the_first():
    """It would frame its signer for signing twice."""
    s = int.from_bytes(SIGNATURE[32:], "little") + ED25519_ORDER
    assert not is_signed(KEY.public, "message", b"data", SIGNATURE[:32] + s.to_bytes(32, "little"))


@pytest.mark.parametrize(
    ("public", "signature"), [((2).to_bytes(32, "little"), SIGNATURE), (KEY.public, b""), (KEY.public, bytes(64))]
)
def test_junk_is_no_signature(public, signature):
    assert not is_signed(public, "message", b"data", signature)


def test_every_encoding_of_a_point_of_small_order_is_unusable():
    """Such a point's y is 0 or ±1, or its double has y = 0, which on this curve means d·y⁴ + 2y² = 1."""
    p = 2**255 - 19
    d = -121665 * pow(121666, -1, p) % p
    eighth = int.from_bytes(bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"), "little")
    assert (d * eighth**4 + 2 * eighth**2) % p == 1
    for y in (0, 1, p - 1, p, p + 1, eighth, p - eighth):
        assert not any(is_usable_key((y | sign << 255).to_bytes(32, "little")) for sign in (0, 1))
    assert is_usable_key(SigningKey(bytes(32)).public)
