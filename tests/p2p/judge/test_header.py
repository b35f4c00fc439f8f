from dataclasses import replace

import pytest

from crypto.signing import SigningKey
from engine.games import GAMES
from engine.text import Problem
from p2p.judge.header import Addition, Header, HeaderFields, RoomReference, SeatKind, vouch
from p2p.judge.keys import SeatKeys
from p2p.wire.encoding import pack, unpack
from tests.p2p.judge.lockstep import make_header

SEEDS = [bytes([number]) * 32 for number in range(3)]
NEUTRAL_POINT = (1).to_bytes(32, "little")


@pytest.fixture(scope="module")
def fields():
    header = make_header(GAMES["spicy"], list(map(SeatKeys, SEEDS)), {}, bots=[1], identities=SEEDS)
    return unpack(HeaderFields, header.raw)


def read(fields, last_player=(), **changes):
    players = (*fields.players[:2], replace(fields.players[2], **dict(last_player)))
    return Header(pack(replace(fields, players=players, **changes)), GAMES)


def test_additions_and_a_computer_with_no_seat_are_signed_and_otherwise_skipped(fields):
    more = read(fields, additions=(Addition("later", b"\xff"),), computers=(*fields.computers, bytes(range(32))))
    assert (more.run_by, more.id != read(fields).id) == ((0, 0, 2), True)


@pytest.mark.parametrize("name", [" ", "Ola ", "a\nb", "\x1b[2J", "a\u202eb", "a\u00a0b", "\x9b"])
def test_a_name_that_is_not_one_plain_line_is_refused(fields, name):
    with pytest.raises(Problem, match="forged"):
        read(fields, {"name": name})


@pytest.mark.parametrize("change", [{"computer": 0}, {"computer": 2}, {"kind": SeatKind.BOT}])
def test_a_seat_cannot_be_given_another_computer_or_kind_than_was_vouched(fields, change):
    with pytest.raises(Problem, match="forged"):
        read(fields, change)


@pytest.mark.parametrize("identity", [0, 2], ids=["a second person", "a person with another's identity"])
def test_a_computers_person_is_its_owner_alone(fields, identity):
    entry = SeatKeys(SEEDS[2]).entry(SEEDS[identity])
    owner = 0 if identity == 0 else 1
    change = {"computer": owner, "entry": entry, "voucher": vouch(SEEDS[owner], SeatKind.PERSON, entry)}
    with pytest.raises(Problem, match="forged"):
        read(fields, change, computers=(fields.computers[0], SigningKey(SEEDS[1]).public))


def test_a_room_id_has_32_bytes_or_none(fields):
    assert read(fields, room=RoomReference(bytes(32), 2, bytes(32))).room.number == 2
    with pytest.raises(Problem, match="damaged"):
        read(fields, room=RoomReference(b"short"))


def test_a_later_version_asks_for_an_upgrade(fields):
    with pytest.raises(Problem, match="Upgrade"):
        read(fields, version=3)


@pytest.mark.parametrize("key", ["identity", "signing_key"])
def test_an_entry_with_a_key_that_anyone_can_sign_for_is_not_genuine(fields, key):
    entry = replace(fields.players[2].entry, **{key: NEUTRAL_POINT})
    certificate = (
        NEUTRAL_POINT + bytes(32) if key == "identity" else SigningKey(SEEDS[2]).sign("certificate", entry.certified())
    )
    assert not replace(entry, certificate=certificate).is_genuine()
