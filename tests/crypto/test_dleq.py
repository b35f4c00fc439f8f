import csv
from hashlib import sha256
from pathlib import Path

import pytest

from crypto import dleq
from crypto.cards import card_point
from crypto.group import IDENTITY, ORDER, G, Invalid, Point, encode, random_scalar

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors"
MESSAGE = bytes(range(32))
B = card_point(0)


def vectors(name):
    path = VECTORS / f"bip374-{name}.csv"
    if not path.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason="the BIP 374 vectors are not beside the checkout"))]
    return [pytest.param(row, id=row["comment"]) for row in csv.DictReader(path.read_text().splitlines())]


def point(text):
    return IDENTITY if text == "INFINITY" else Point.decode(bytes.fromhex(text))


def accepted(*arguments):
    try:
        dleq.verify(*arguments)
    except Invalid:
        return False
    return True


@pytest.mark.parametrize("row", vectors("generate"))
def test_bip_374_generation_vector(row):
    a, generator, base = int(row["scalar_a"], 16), point(row["point_G"]), point(row["point_B"])
    message, r = bytes.fromhex(row["message"]), bytes.fromhex(row["auxrand_r"])
    try:
        proof = dleq.prove(a, a * generator, base, a * base, message, generator, r).hex()
    except Invalid:
        proof = "INVALID"
    assert proof == row["result_proof"]


@pytest.mark.parametrize("row", vectors("verify"))
def test_bip_374_verification_vector(row):
    points = [point(row[f"point_{name}"]) for name in "ABC"]
    proof, message = bytes.fromhex(row["proof"]), bytes.fromhex(row["message"])
    assert accepted(*points, proof, message, point(row["point_G"])) == (row["result_success"] == "TRUE")


def proof_of(a, A, B, C, k=None, unhashed=None):
    k, tag = random_scalar() if k is None else k, sha256(b"BIP0374/challenge").digest()
    values = {"A": A, "B": B, "C": C, "G": G, "R1": k * G, "R2": k * B, "m": MESSAGE}
    e = sha256(tag + tag + b"".join(bytes(value) for name, value in values.items() if name != unhashed)).digest()
    return e + encode(k + int.from_bytes(e) * a)


@pytest.mark.parametrize("name", ["A", "B", "C", "G", "R1", "R2", "m"])
def test_the_challenge_hashes(name):
    a = random_scalar()
    assert accepted(a * G, B, a * B, proof_of(a, a * G, B, a * B), MESSAGE)
    assert not accepted(a * G, B, a * B, proof_of(a, a * G, B, a * B, unhashed=name), MESSAGE)


@pytest.mark.parametrize("known", [5, 7])
def test_knowing_one_of_two_different_logarithms_proves_nothing(known):
    assert not accepted(5 * G, B, 7 * B, proof_of(known, 5 * G, B, 7 * B), MESSAGE)


@pytest.mark.parametrize(("a", "base", "k"), [(0, B, 3), (5, IDENTITY, 3), (5, B, 0)], ids=["key", "base", "nonce"])
def test_an_identity_is_refused_though_the_equations_hold(a, base, k):
    assert not accepted(a * G, base, a * base, proof_of(a, a * G, base, a * base, k), MESSAGE)


@pytest.mark.parametrize(
    "response", [ORDER.to_bytes(32), b"\xff" * 32, b"\1" * 31, b"\0" + b"\1" * 32], ids=["n", "max", "short", "long"]
)
def test_a_response_is_32_bytes_below_the_order(response):
    with pytest.raises(Invalid, match="malformed"):
        dleq.verify(5 * G, B, 5 * B, b"\1" * 32 + response, MESSAGE)


def test_every_proof_has_a_fresh_nonce():
    assert dleq.prove(5, 5 * G, B, 5 * B, MESSAGE) != dleq.prove(5, 5 * G, B, 5 * B, MESSAGE)
