"""docs/protocol.md and docs/proofs.md say what the code does."""

import re
from hashlib import sha256
from itertools import groupby
from pathlib import Path

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from crypto.cards import card_point, commit_to_card
from crypto.shuffle import generator
from engine.spicy.cards import DECK
from engine.spicy.variants import CHOICES
from p2p.judge.evidence import Offence
from p2p.judge.message import Kind, StepPosition
from tests.p2p.judge.short import at, short_game

DOCS = Path(__file__).resolve().parents[3] / "docs"
PROTOCOL, PROOFS = ((DOCS / name).read_text(encoding="utf-8") for name in ("protocol.md", "proofs.md"))


def test_the_worked_example_adds_up():
    blocks = re.findall(r"((?:^[0-9a-f]{8} .*\n)+) += (\w{64})", PROTOCOL, re.MULTILINE)
    values = []
    for lines, result in blocks:
        columns = [line.split()[:2] for line in lines.splitlines()]
        assert sha256(bytes.fromhex("".join(size + part for size, part in columns))).hexdigest() == result
        values.append([bytes.fromhex(each) for each in (*(part for _, part in columns[1:]), result)])
    [table, epoch, step, seat, history, context], [same_context, index, salt, commitment] = values
    position = StepPosition(int.from_bytes(epoch), int.from_bytes(step), history)
    assert position.context(table, int.from_bytes(seat)) == context == same_context
    assert commit_to_card(context, int.from_bytes(index), salt) == commitment
    assert f"showed `{DECK[int.from_bytes(index)]}`" in PROTOCOL


def test_the_documents_name_every_kind_and_offence_and_the_first_points():
    assert [name for name in (*Kind, *Offence) if f"`{name}`" not in PROTOCOL] == []
    assert bytes(card_point(0)).hex() in PROOFS
    assert bytes(generator(0)).hex() in PROOFS


def H(tag, *parts):
    parts = [part.to_bytes(8) if isinstance(part, int) else part for part in (f"nodealer/1/{tag}".encode(), *parts)]
    return sha256(b"".join(len(part).to_bytes(4) + part for part in parts)).digest()


def test_a_stranger_can_follow_the_signatures_the_history_and_the_coin():
    """With msgpack, SHA-256 and Ed25519 alone."""
    lockstep = short_game("spicy", options={"variants": "random", "first": ""}).play(until=at("move"))
    began = lockstep.judge.protocol.game.state
    lockstep.remove(lockstep.leaving(0))
    unpacker = msgpack.Unpacker()
    unpacker.feed(lockstep.play().transcript)
    header, *records = (content for _, content in unpacker)
    players, computers = msgpack.unpackb(header)[5:7]
    for _, kind, computer, entry, voucher in players:
        key = Ed25519PublicKey.from_public_bytes(computers[computer])
        key.verify(voucher, H("voucher", msgpack.packb([kind, entry])))
    entries = [player[3] for player in players]
    for identity, *vouched, certificate in entries:
        Ed25519PublicKey.from_public_bytes(identity).verify(certificate, H("certificate", msgpack.packb(vouched)))

    table = H("table", header)
    position, tosses = (0, 0, table), []
    for _, group in groupby(records, lambda raw: msgpack.unpackb(raw)[1:3]):
        raws = list(group)
        for raw in raws:
            table_id, epoch, step, seat, history, kind, parts, signature = msgpack.unpackb(raw)
            assert (table_id, (epoch, step, history)) == (table, position)
            Ed25519PublicKey.from_public_bytes(entries[seat][1]).verify(signature, H("message", raw[:-66]))
            if kind == "key":
                assert H("key-commitment", entries[seat][1], *parts[:2]) == entries[seat][3]
                tosses.append(parts[1])
        if kind == "vote":
            position = 3 - len(msgpack.unpackb(*parts)[0]), 0, H("history", history, *parts)
        else:
            position = epoch, step + 1, H("history", history, *raws)

    rest, first = divmod(int.from_bytes(H("coin", table, *tosses)), 3)
    assert (began.turn, tuple(variant.name for variant in began.variants)) == (first, CHOICES[rest % 21])
    report = lockstep.verify()
    assert (kind, msgpack.unpackb(parts[0])) == ("end", [list(report.scores), list(report.winners)])
