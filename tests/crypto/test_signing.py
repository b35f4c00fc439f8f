import pytest

from crypto.signing import SigningKey, is_signed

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
