"""What a member refuses from an altered host, and a host from an altered member."""

from dataclasses import replace

import pytest

from crypto.signing import SigningKey
from engine.games import GAMES
from engine.text import Problem
from p2p.commands import AddBot, Start
from p2p.judge.header import Header, Player, RoomReference, SeatKind, vouch, write_header
from p2p.judge.keys import new_seed
from p2p.net.addresses import Address
from p2p.room.feed import Feed, FeedCursor
from p2p.room.messages import (
    Envelope,
    Goodbye,
    Ping,
    Presence,
    Records,
    RoomTable,
    TallyEntries,
    read_introduction,
    read_room_message,
    write_room_message,
)
from p2p.room.proposal import check_proposal
from p2p.room.tally import result_of
from p2p.wire.encoding import Malformed, pack
from tests.p2p.room.evening import SPICY, Evening


@pytest.fixture
def evening():
    evening = Evening(2)
    evening.host("Ola").command(AddBot("easy"))
    evening.join("Jan")
    evening.run(1)
    return evening


@pytest.fixture
def proposal(evening):
    """A state that proposes a table of Ola, her bot and Jan."""
    host = evening.nodes[0]
    host.command(Start())
    host.machine.work(evening.now)
    return host.machine.last


def rewritten(header, **changes):
    fields = {"options": header.options, "players": header.players, "computers": header.computers, "room": header.room}
    return Header(write_header(SPICY, started=0, **fields | changes), GAMES)


@pytest.mark.parametrize(
    "change",
    [
        lambda header: {"options": {**header.options, "window": 5}},
        lambda header: {"players": (replace(header.players[0], name="Ewa"), *header.players[1:])},
        lambda header: {"players": (header.players[1], header.players[0], header.players[2])},
        lambda header: {"room": RoomReference(bytes(32), 1)},
        lambda header: {
            "players": (header.players[0], replace(header.players[1], computer=2), header.players[2]),
            "computers": (*header.computers, header.computers[0]),
        },
    ],
    ids=["options", "a name", "the order", "the room", "a bot on a computer of its own"],
)
def test_a_member_sits_only_at_the_table_that_it_was_shown(evening, proposal, change):
    jan, header = evening.nodes[1], Header(proposal.table.header, GAMES)
    check_proposal(rewritten(header), proposal, 2, jan.offered_keys(header))
    forged = replace(proposal, table=replace(proposal.table, header=rewritten(header, **change(header)).raw))
    jan.machine.receive(jan.link, forged, evening.now)
    assert "another table" in str(jan.machine.ending)
    assert not jan.saved_tables


def test_a_member_refuses_to_be_credited_with_a_bot_that_it_ran_at_an_earlier_table(evening, proposal):
    jan, header = evening.nodes[1], Header(proposal.table.header, GAMES)
    old = jan.new_offer(new_seed(), SeatKind.BOT)
    players = header.players[0], Player("Basil", SeatKind.BOT, 1, old.entry, old.voucher), header.players[2]
    ola, basil, own = proposal.members
    members = ola, replace(basil, key=old.entry.identity, computer=own.computer), own
    forged = replace(
        proposal, members=members, table=replace(proposal.table, header=rewritten(header, players=players).raw)
    )
    jan.machine.receive(jan.link, forged, evening.now)
    assert "misstates" in str(jan.machine.ending)
    assert not jan.saved_tables


@pytest.mark.parametrize(
    "say",
    [
        lambda room: replace(room, game="chess"),
        lambda room: replace(room, table=replace(room.table, header=b"rubbish")),
        lambda room: replace(room, table=replace(room.table, stage="over")),
        lambda room: replace(room, table=RoomTable()),
        lambda room: Goodbye("removed"),
        lambda room: Goodbye("closed"),
    ],
)
def test_nothing_that_the_host_says_stops_a_game_in_progress(evening, say):
    host, jan = evening.nodes
    host.command(Start())
    evening.run(2)
    jan.link.far_end.send(say(host.machine.last))
    evening.run(8)
    assert jan.tally.games == 1


def test_a_computer_refuses_to_have_one_of_its_seats_credited_to_another(proposal):
    header = Header(proposal.table.header, GAMES)
    with pytest.raises(Problem, match="misstates"):
        check_proposal(header, proposal, 2, {player.entry.signing_key for player in header.players[1:]})


@pytest.mark.parametrize(
    "change",
    [
        lambda room: {"wanted": 2**32 - 1},
        lambda room: {"host": bytes(32)},
        lambda room: {"lineup": (bytes(32),)},
        lambda room: {"lineup": room.lineup * 2},
        lambda room: {"members": (*room.members[:2], replace(room.members[2], name="Ola"))},
        lambda room: {"members": (*room.members[:2], replace(room.members[2], name="\x1b[2J"))},
        lambda room: {
            "members": (*room.members[:2], replace(room.members[2], addresses=(Address("example.org", 80),)))
        },
    ],
)
def test_a_state_of_a_room_that_cannot_exist_is_refused(proposal, change):
    assert read_room_message(write_room_message(proposal)) == proposal
    with pytest.raises(Malformed):
        read_room_message(write_room_message(replace(proposal, **change(proposal))))


def test_a_message_of_a_later_release_is_skipped():
    assert read_room_message(pack(Envelope("applause", b"\x90"))) == Ping()


def test_a_host_must_have_the_key_that_its_state_gives_it(evening):
    jan, room = evening.nodes[1], evening.nodes[0].machine.last
    with pytest.raises(Malformed):
        jan.machine.receive(
            jan.link, replace(room, members=(replace(room.members[0], key=bytes(32)), *room.members[1:])), 0
        )


@pytest.mark.parametrize("change", [{"name": "x" * 25}, {"kind": "bot"}, {"addresses": (Address("example.org", 80),)}])
def test_an_unsound_introduction_is_refused(evening, change):
    with pytest.raises(Malformed):
        read_introduction(pack(replace(evening.add("Ewa").machine.introduction(), **change)))


def test_nobody_takes_a_members_place_without_its_key(evening):
    host, jan, ewa = *evening.nodes, evening.add("Ewa")
    with pytest.raises(Malformed):
        evening.admit_stranger(host, replace(ewa.machine.introduction(), id=jan.id), ewa)


SMALL_ORDER = (1).to_bytes(32, "little")


def certified(node, entry):
    entry = replace(entry, certificate=SigningKey(node.seed).sign("certificate", entry.certified()))
    return replace(node.offer(), entry=entry, voucher=vouch(node.seed, SeatKind.PERSON, entry))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda ewa, jan: certified(ewa, replace(ewa.offer().entry, signing_key=SMALL_ORDER)),
        lambda ewa, jan: certified(ewa, replace(ewa.offer().entry, link_key=jan.offer().entry.link_key)),
        lambda ewa, jan: replace(ewa.offer(), voucher=bytes(64)),
        lambda ewa, jan: jan.new_offer(jan.seed, SeatKind.PERSON),
    ],
    ids=["a key of small order", "another's link key", "no voucher", "another's identity"],
)
def test_an_offer_that_would_spoil_the_header_is_refused(evening, spoil):
    host, jan, ewa = *evening.nodes, evening.add("Ewa")
    said = ewa.machine.introduction()
    with pytest.raises(Malformed):
        evening.admit_stranger(host, replace(said, presence=Presence(offers=(spoil(ewa, jan),))), ewa)
    evening.admit_stranger(host, replace(said, presence=Presence(offers=(certified(ewa, ewa.offer().entry),))), ewa)


def test_a_watchers_false_result_neither_ends_the_game_nor_stays_in_the_tally(evening):
    host, jan, ewa = *evening.nodes, evening.join("Ewa", sits_out=True)
    host.command(Start())
    evening.run(2)
    [game] = evening.games.values()
    ewa.link.send(TallyEntries((result_of(game.header, {0, 1, 2}),)))
    ewa.link.send(Records(game.header.id, 0, b"not the transcript", False, True))
    evening.run(1)
    assert host.lobby.in_game
    late = evening.join("Adam")
    evening.run(8)
    assert [sum(each.wins for each in node.tally.standings) for node in (host, jan, late)] == [1, 1, 1]


def test_a_watcher_that_asks_for_the_game_again_and_again_gets_only_so_much(evening):
    host, _, ewa = *evening.nodes, evening.join("Ewa", sits_out=True)
    host.command(Start())
    evening.run(2)
    [table] = evening.games
    host.machine.host.guests.receive(host.machine._to_member, Records(table, 0, bytes(2**20), False, True), evening.now)
    for watching in (b"", table) * 10:
        host.machine.receive(ewa.link.far_end, Presence(sits_out=True, watching=watching), evening.now)
        host.machine.work(evening.now)
    assert 2**20 < sum(len(data) for _, data in ewa.link.inbox) < 2.1 * 2**20


def test_a_feed_from_a_new_source_goes_on_unless_it_differs():
    feed, cursor = Feed(table := bytes(32)), FeedCursor()
    feed.put(Records(table, 0, b"abc", False, False))
    cursor.advance(cursor.next_piece(feed))
    feed.put(Records(table, 0, b"abcd", False, False))
    assert cursor.next_piece(feed) == Records(table, 3, b"d", False, False)
    feed.put(Records(table, 0, b"abXd", False, True))
    assert cursor.next_piece(feed) == Records(table, 0, b"abXd", False, True)
    with pytest.raises(Malformed):
        feed.put(Records(table, 5, b"gap", False, False))
