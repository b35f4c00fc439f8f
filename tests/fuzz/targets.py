"""Our own parsers, each as a function of bytes that may refuse them but must not fail, with inputs to start from.

A fuzzer cannot forge a signature, so where it matters a target signs the bytes as a seat would.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from io import BytesIO
from random import Random

from cli.files import decode
from crypto.code import CodeChannel
from crypto.group import Invalid
from engine.games import GAMES
from engine.ginny_o.board import DEFAULT_BOARD, read_board, write_board
from engine.text import Problem
from p2p.config import Control
from p2p.judge.ballot import Ballot
from p2p.judge.message import Kind
from p2p.judge.records import frame
from p2p.judge.verify import Verdict, verify
from p2p.net.addresses import Address, read_invitation
from p2p.net.handshake import (
    OUR_RELEASE,
    Greeting,
    Hello,
    MustUpgrade,
    Reply,
    Welcome,
    check_release,
    prove,
    proven_key,
    read_greeting,
)
from p2p.room.messages import (
    Goodbye,
    Records,
    RoomChat,
    RoomNudge,
    TallyEntries,
    read_introduction,
    read_room_message,
    write_room_message,
)
from p2p.room.tally import result_of
from p2p.seat.halts import Grounds
from p2p.seat.machine import SeatMachine
from p2p.seat.packets import write_block
from p2p.seat.status import DropRequest, EncodedPosition, NumberedLine, Reminder, Status
from p2p.wire.encoding import Malformed, pack, unpack
from tests.p2p.judge.lockstep import silent
from tests.p2p.judge.short import at, short_game
from tests.p2p.room.evening import Evening
from tests.p2p.simulator.world import seeded_secrets

KINDS = list(Kind)
HERE = (Address("127.0.0.1", 7455),)
STEPS = [
    *(("spicy", kind) for kind in ("key", "shuffle", "deal", "move", "race", "show", "sign", "blinding")),
    *(("ginny-o", kind) for kind in ("move", "put-back")),
]
SEPARATOR, NEXT_RECORD = b"\xfe" * 4, b"\xfd" * 4
SPAKE2_SIZE = 33


@cache
def stopped_tables():
    """Tables that have stopped at each kind of step."""
    with seeded_secrets(0):
        stopped = [short_game(game) for game, _ in STEPS]
        for lockstep, (_, kind) in zip(stopped, STEPS, strict=True):
            if kind == "blinding":
                lockstep.play(at("race")).remove(lockstep.leaving(2))
            lockstep.play(at(kind))
    return stopped


def spoken(data, lockstep, seat):
    return lockstep.sign(seat, KINDS[data[0] % len(KINDS)], *(data[1:].split(SEPARATOR) if data[1:] else ()))


def content(kind, *body):
    return bytes([KINDS.index(kind)]) + SEPARATOR.join(body)


def wire(data):
    """A packet at a live seat, as it is or signed; or a signed message before the judge at some step."""
    if len(data) < 2:
        return
    mode, data = data[0] % (len(STEPS) + 2), data[1:]
    if mode < len(STEPS):
        lockstep = stopped_tables()[mode]
        lockstep.judge.find_conviction([spoken(data, lockstep, lockstep.judge.awaited[0])])
        return
    lockstep = stopped_tables()[0]
    machine = SeatMachine(lockstep.header, 0, lockstep.keys[0], Control.PROGRAM, Random(0), 0)
    machine.receive(1, data if mode == len(STEPS) else spoken(data, lockstep, 1).raw, 0)
    while machine.work(0):
        pass
    assert machine.history.convictions.keys() <= {1}


def wire_seeds():
    for mode, lockstep in enumerate(stopped_tables()):
        honest = lockstep.honest(lockstep.judge.awaited[0])
        yield bytes([mode]) + content(honest.kind, *honest.body)
    lockstep = stopped_tables()[0]
    twice = pack(sorted(lockstep.honest(1).raw for _ in range(2)))
    request, here = (
        DropRequest.signed(lockstep.keys[1].signing, lockstep.header, 1, 0, (2,)),
        EncodedPosition(*lockstep.judge.position),
    )
    reminders, chat = (Reminder(bytes(32), (lockstep.honest(0).raw,)),), (NumberedLine(1, "hello"),)
    status = Status(
        bytes(32), 1, here, (1,), (1,), (), (0, 2), (request,), False, (0,), reminders, HERE, True, False, chat
    )
    blocks = [lockstep.honest(seat) for seat in range(3)], lockstep.votes(silent(0))
    yield from (bytes([len(STEPS)]) + packet for packet in (lockstep.honest(1).raw, twice, *map(write_block, blocks)))
    for kind, *body in (
        (Kind.STATUS, pack(status)),
        (Kind.VOTE, pack(Ballot((0, 1), (lockstep.leaving(2),)))),
        (Kind.VOTE, pack(Ballot((1,), (silent(0), silent(2))))),
        (Kind.HALT, pack(Ballot((0, 1), (silent(2),))), pack(Grounds((here,), (request,)))),
        (Kind.ACK,),
        (Kind.LEAVE,),
    ):
        yield bytes([len(STEPS) + 1]) + content(kind, *body)


def answer(greeting):
    if len(greeting.opening) == SPAKE2_SIZE:  # any other is refused unread, and a new channel is slow
        CodeChannel("code", host=False).accept(greeting.opening)


def handshake(data):
    """Everything that either side of the handshake reads, and the address that leads to it."""
    with suppress(Problem):
        address, code = read_invitation(data[:300].decode(errors="replace"))
        assert code or not data.isascii() or read_invitation(str(address))[0] == address
    for read in (
        check_release,
        lambda frame: answer(read_greeting(frame)),
        lambda frame: unpack(Reply, frame, extensible=True),
        lambda frame: proven_key(unpack(Hello, frame, extensible=True).identity, "guest", bytes(32)),
        lambda frame: proven_key(unpack(Welcome, frame, extensible=True).identity, "host", bytes(32)),
    ):
        with suppress(Malformed, MustUpgrade, Invalid):
            read(data)


def handshake_seeds():
    proof, opening = prove(bytes(32), "guest", bytes(32)), CodeChannel("code", host=True).opening
    yield OUR_RELEASE
    yield from map(
        pack,
        (Greeting(opening, True, HERE, bytes(8)), Reply(opening, b"x"), Hello(proof, proof, b"x"), Welcome(proof)),
    )
    yield from (b"nodealer join 192.168.1.20:7455 --code a-b", b"tcp://[fd77::1]:9")


def room(data):
    """An introduction or a message from a member to the host, or a message from the host, in a room with a game."""
    try:
        side, said = data[0] % 3, (read_room_message if data[0] % 3 else read_introduction)(data[1:])
    except (IndexError, Malformed):
        return  # before the room is set up, which is slow
    evening = small_evening()
    host, guest, stranger = evening.nodes
    with suppress(Malformed):
        if side == 0:
            evening.admit_stranger(host, said, stranger)
        elif side == 1:
            host.machine.receive(guest.link.far_end, said, evening.now)
        else:
            guest.machine.receive(guest.link, said, evening.now)
    host.machine.work(evening.now)
    guest.machine.work(evening.now)
    assert guest.playing
    assert read_room_message(write_room_message(host.machine.last)) == host.machine.last


def small_evening():
    evening = Evening(0)
    evening.host("Ola", players=2)
    evening.join("Jan")
    evening.run(1)
    evening.add("Ewa")
    return evening


def room_seeds():
    evening = small_evening()
    host, guest, stranger = evening.nodes
    state, table = host.machine.last, guest.machine.client.seated_at
    yield b"\0" + pack(stranger.machine.introduction())
    results, records = TallyEntries((result_of(table, (0,)),)), Records(table.id, 0, b"abc", False, True)
    for message in (
        stranger.machine.client.presence(),
        state,
        results,
        records,
        RoomChat("Ola", "hi", False),
        RoomNudge("Ola"),
        Goodbye("left"),
    ):
        yield from (bytes([side]) + write_room_message(message) for side in (1, 2))


def transcript(data):
    """A file as it is, or a true beginning and then records that its seats have signed."""
    lockstep = stopped_tables()[0]
    if data[:1] == b"S":
        records = (spoken(part[1:], lockstep, part[0] % 3) for part in data[1:].split(NEXT_RECORD)[:5] if part[1:])
        data = lockstep.transcript + b"".join(frame(record.raw) for record in records)
    report = verify(BytesIO(data), GAMES)
    assert report.verdict is not Verdict.INVALID or (report.flaw and not report.convictions)


def transcript_seeds():
    lockstep = stopped_tables()[0]
    yield from (stopped_tables()[1].transcript, lockstep.transcript, frame(stopped_tables()[-1].header.raw))
    yield lockstep.transcript + frame(pack(sorted(lockstep.honest(1).raw for _ in range(2))))
    for messages in (map(lockstep.honest, range(3)), lockstep.votes(lockstep.leaving(2)), lockstep.votes(silent(0))):
        yield b"S" + NEXT_RECORD.join(bytes([each.seat]) + content(each.kind, *each.body) for each in messages)


def board(data):
    try:
        found = read_board(decode(data) or "")
    except Problem:
        return
    assert read_board(write_board(found)) == found


def board_seeds():
    text = "\n".join(map(" ".join, DEFAULT_BOARD.rows))
    yield from (text.encode(), text.encode("utf-16"), ("Title\n# note\n" + text.replace(" ", ";")).encode())
    yield write_board(DEFAULT_BOARD).encode()


def moves(data):
    for lockstep in (stopped_tables()[4], stopped_tables()[8]):
        rules, state = lockstep.rules, lockstep.judge.protocol.game.state
        try:
            move = rules.parse(data.decode(errors="replace"))
        except Problem:
            continue
        assert rules.parse(str(move)) == move
        for each in (state, *([replace(state, drawn=True)] if rules.name == "ginny-o" else ())):
            with suppress(Problem):
                each.check(each.turn, move)


def moves_seeds():
    lines = "play 2-pepper as 5-chili with 9-chili wild-spice|p 7w 5c|copy ?|challenge spice|pass|wait|draw|discard ?"
    more = "|exchange 7H KS|place G8 across 7H joker=8H 9H|połóż h6 w dół 7♠ 7♦"
    return [line.encode() for line in (lines + more).split("|")]


TARGETS = {
    "wire": (wire, wire_seeds),
    "handshake": (handshake, handshake_seeds),
    "room": (room, room_seeds),
    "transcript": (transcript, transcript_seeds),
    "board": (board, board_seeds),
    "moves": (moves, moves_seeds),
}
