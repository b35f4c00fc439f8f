"""Hosting and joining, with real nodes on loopback in this process."""

import socket
from contextlib import ExitStack, closing
from dataclasses import replace
from queue import Empty, SimpleQueue

import pytest

from engine.games import GAMES
from engine.options import read_options
from engine.text import Problem
from p2p import start
from p2p.config import Control, NodeConfig, TableConfig
from p2p.judge.header import PRODUCT, VERSION, write_settings
from p2p.judge.keys import SeatKeys, new_seed
from p2p.judge.options import all_options
from p2p.lobby.guest import read_places, read_roster
from p2p.net.acceptor import read_hello
from p2p.net.addresses import Address
from p2p.net.handshake import Frames, Greeting, Hello, Places, RosterMessage
from p2p.notices import Finished, Listening, LobbyChanged, Refused, Started, Stopped
from p2p.storage.home import Home
from p2p.wire.encoding import Malformed, pack
from tests.p2p.judge.lockstep import make_charter

SPICY = GAMES["spicy"]
HERE = (Address("127.0.0.1", 1),)


class Seen:
    def __init__(self, opener):
        self._notices = SimpleQueue()
        self.node = opener(self._notices.put)

    def next(self, kind, such_that=lambda notice: True):
        while not (isinstance(notice := self._notices.get(timeout=120), kind) and such_that(notice)):
            assert not isinstance(notice, Stopped), notice
        return notice

    def problem(self):
        return str(self.next(Stopped).problem)


class Club:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack

    def open(self, opener):
        seen = Seen(opener)
        self._stack.callback(seen.node.wait)
        self._stack.callback(seen.node.stop)
        return seen

    def me(self, name, **more):
        return replace(NodeConfig(Home(self._folder / name), name, Control.PROGRAM, "127.0.0.1", 0), **more)

    def host(self, options=(), me=(), **plan):
        options = read_options(all_options(SPICY), {"worlds-end": "2"} | dict(options))
        return self.open(lambda tell: start.host(self.me("Ola", **dict(me)), TableConfig(SPICY, options, **plan), tell))

    def hosted(self, **plan):
        host = self.host(**plan)
        [self.address] = host.next(Listening).addresses
        return host

    def join(self, name="Jan", code=None, games=GAMES, **me):
        return self.open(lambda tell: start.join(self.me(name, **me), self.address, code, games, tell))

    def impostor(self, *frames):
        """Something else listens, and says this to the first caller."""
        server = self._stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.address = Address(*server.getsockname())
        guest = self.join()
        self._stack.enter_context(server.accept()[0]).sendall(b"".join(frames))
        return guest


@pytest.fixture
def club(tmp_path):
    with ExitStack() as stack:
        yield Club(tmp_path, stack)


def framed(value):
    return len(pack(value)).to_bytes(4) + pack(value)


def test_joiners_see_the_options_and_whose_bot_is_whose_before_the_start(club):
    club.hosted(options={"window": "5"}, bots=1)
    seating = club.join().next(LobbyChanged)
    assert (seating.names, seating.run_by, seating.seat) == (("Ola", "Basil", "Jan"), (0, 0, 2), 2)
    assert seating.options["window"] == 5


def test_the_host_removes_a_player_names_who_starts_and_starts(club):
    host = club.hosted()
    unwanted = club.join("Ewa")
    unwanted.next(LobbyChanged)
    guest = club.join()
    guest.next(LobbyChanged)
    host.node.remove(1)
    assert "removed you" in unwanted.problem()
    host.node.set_first("jan")
    host.node.start()
    header = guest.next(Started).header
    assert (header.names, header.options["first"]) == (("Ola", "Jan"), "Jan")


def test_a_guest_who_leaves_the_lobby_frees_its_seat(club):
    host = club.hosted()
    guest = club.join()
    host.next(LobbyChanged, lambda seating: len(seating.names) == 2)
    guest.node.stop()
    assert host.next(LobbyChanged).names == ("Ola",)


def test_the_host_cannot_start_alone(club):
    host = club.hosted()
    host.node.start()
    assert "2 to 6 players" in str(host.next(Refused).problem)


def test_a_full_table_says_so(club):
    club.hosted(bots=5)
    assert "full" in club.join().problem()


def test_a_started_table_says_so(club):
    club.hosted(bots=1, players=2).next(Started)
    assert "has started" in club.join().problem()


def test_guests_are_told_when_the_host_closes_the_table(club):
    host = club.hosted()
    guest = club.join()
    guest.next(LobbyChanged)
    host.node.stop()
    assert "host closed" in guest.problem()


def test_a_port_in_use_says_so(club):
    club.hosted()
    assert "in use" in club.host(me={"port": club.address.port}).problem()


def test_a_host_that_is_not_there_says_so(club):
    with closing(socket.socket()) as unused:
        unused.bind(("127.0.0.1", 0))
        club.address = Address(*unused.getsockname())
        assert "No table answers" in club.join().problem()


def test_another_protocol_version_says_so(club):
    assert "another version" in club.impostor(framed([PRODUCT, VERSION + 1, {"new": "shape"}])).problem()


def test_other_rules_say_so(club):
    club.hosted()
    assert "Upgrade" in club.join(games={"spicy": replace(SPICY, version=2)}).problem()


@pytest.mark.parametrize("answer", [b"SSH-2.0-OpenSSH\r\n", framed(Greeting("other", 1, b""))])
def test_another_program_on_the_port_says_so(club, answer):
    assert "not a nodealer table" in club.impostor(answer).problem()


@pytest.mark.parametrize("name", ["taken", "missing/game"])
def test_a_transcript_that_cannot_be_written_fails_before_anyone_is_kept_waiting(club, tmp_path, name):
    (tmp_path / "taken").touch()
    club.hosted()
    assert str(tmp_path / name) in club.join(transcript=tmp_path / name).problem()


def test_only_the_code_opens_a_closed_table_and_the_host_sees_wrong_guesses(club):
    host = club.hosted(code="tango-panda-radio")
    assert "has a code" in club.join().problem()
    assert "not the table's code" in club.join(code="tango-panda-rodeo").problem()
    assert host.next(LobbyChanged, lambda seating: seating.wrong_guesses).names == ("Ola",)
    assert club.join(code="Tango Panda Radio").next(LobbyChanged).names == ("Ola", "Jan")


def test_after_a_wrong_guess_the_next_must_wait(club, monkeypatch):
    clock = [1000.0]
    monkeypatch.setattr("p2p.net.acceptor.monotonic", lambda: clock[0])
    host = club.hosted(code="right")
    club.join(code="wrong").problem()
    guest = club.join(code="right")
    with pytest.raises(Empty):  # while the host's clock stands still
        guest._notices.get(timeout=1.5)
    clock[0] += 1
    assert guest.next(LobbyChanged).seat == 1
    assert host.next(LobbyChanged, lambda seating: len(seating.names) == 2).wrong_guesses == 1


def test_a_guest_with_a_code_does_not_sit_at_a_table_that_has_none(club):
    club.hosted()
    assert "has no code" in club.join(code="tango").problem()


def test_a_rematch_seats_the_same_players_and_nobody_else(club):
    host = club.hosted(players=3, bots=1, me={"control": "easy"})
    guest = club.join(control="easy")
    first = guest.next(Finished)
    host.next(Finished)
    again = club.open(lambda tell: start.rematch(host.node, tell))
    again.next(Listening)
    assert "rematch" in club.join("Ewa").problem()
    second = club.open(lambda tell: start.rematch(guest.node, tell)).next(Finished)
    assert second.report.header.names == first.report.header.names
    assert second.report.header.id != first.report.header.id


def test_a_guest_whose_port_has_been_taken_still_gets_its_rematch(club):
    host = club.hosted(players=2, me={"control": "easy"})
    guest = club.join(control="easy")
    guest.next(Finished)
    guest.node.wait()
    with socket.create_server(("127.0.0.1", guest.node.saved.port)):
        club.open(lambda tell: start.rematch(host.node, tell))
        assert club.open(lambda tell: start.rematch(guest.node, tell)).next(Finished).report.finished


def test_a_frame_that_is_too_long_is_refused_at_its_first_byte():
    with pytest.raises(Malformed):
        list(Frames().feed(b"G"))


@pytest.mark.parametrize(
    "change",
    [
        lambda hello: replace(hello, name="x" * 25),
        lambda hello: replace(hello, addresses=()),
        lambda hello: replace(hello, addresses=(Address("example.org", 80),)),
        lambda hello: replace(hello, entry=replace(hello.entry, link_key=bytes(32))),
    ],
)
def test_an_unsound_hello_is_refused(change):
    hello = Hello("Jan", SeatKeys(new_seed()).entry(new_seed()), HERE)
    assert read_hello(pack(hello), "127.0.0.1") == hello
    with pytest.raises(Malformed):
        read_hello(pack(change(hello)), "127.0.0.1")


@pytest.mark.parametrize("change", [{"wanted": 2**32 - 1}, {"seat": 2}, {"run_by": (0,)}, {"run_by": (0, 2)}])
def test_a_roster_with_seats_that_cannot_exist_is_refused(change):
    settings = write_settings(SPICY, read_options(all_options(SPICY), {}))
    roster = RosterMessage("spicy", SPICY.version, settings, ("Ola", "Jan"), (0, 1), 1, 6)
    assert read_roster(roster, GAMES).wanted == 6
    with pytest.raises(Malformed):
        read_roster(replace(roster, **change), GAMES)


@pytest.mark.parametrize("change", [{"seat": 0}, {"names": ("P0", "Ewa")}, {"run_by": (0, 0)}, {"settings": "5"}])
def test_a_guest_sits_only_at_the_table_that_it_was_shown(change):
    header = make_charter(SPICY, [SeatKeys(new_seed()) for _ in range(2)], {})
    hello, places = Hello("P1", header.players[1].entry, HERE), pack(Places(header.raw, (HERE, HERE)))
    roster = RosterMessage("spicy", SPICY.version, write_settings(SPICY, header.options), header.names, (0, 1), 1, 0)
    assert read_places(places, roster, hello, GAMES)[0].id == header.id
    if "settings" in change:
        change = {"settings": write_settings(SPICY, {**header.options, "window": 5})}
    with pytest.raises(Problem, match="another table"):
        read_places(places, replace(roster, **change), hello, GAMES)
