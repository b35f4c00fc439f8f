"""Coming and going, turns, and taking over, in the simulator."""

from collections import Counter
from itertools import pairwise

import pytest

from p2p.commands import AddBot, Chat, CloseRoom, Leave, Nudge, Remove, SetReady, Shelve, SitOut, Start
from p2p.notices import LobbyChanged, Nudged, Refused, Remark, RoomClosed, RoomSaid
from p2p.room.messages import RoomChat
from tests.p2p.room.evening import Evening


@pytest.fixture
def evening():
    return Evening(1)


def gather(evening, *names):
    nodes = [evening.host("Ola"), *map(evening.join, names)]
    evening.run(1)
    return nodes


def play(evening, host):
    before = len(evening.games)
    host.command(Start())
    evening.run(8)
    [game] = list(evening.games.values())[before:]
    assert game.is_over
    return game


def test_more_people_than_seats_take_turns_and_those_who_wait_watch(evening):
    host, *_ = gather(evening, *"ABCDEFG")
    tables = [set(play(evening, host).header.names) for _ in range(4)]
    assert set(Counter(name for names in tables for name in names).values()) == {3}
    assert all(len(one | next) == 8 for one, next in pairwise(tables))  # nobody waits twice running
    assert len(evening.watched) == 8


def test_a_bot_gives_its_seat_to_a_person(evening):
    host, *_ = gather(evening, *"ABCD")
    host.command(AddBot("easy"))
    evening.join("Late")
    evening.run(1)
    assert host.lobby.names == ("Ola", *"ABCD", "Late")


def test_everyone_sees_who_is_ready_and_a_game_clears_it(evening):
    host, jan, ewa = gather(evening, "Jan", "Ewa")
    jan.command(SetReady(True))
    evening.run(1)
    assert [member.ready for member in ewa.lobby.members] == [False, True, False]
    play(evening, host)
    assert not any(member.ready for member in ewa.lobby.members)


def test_one_who_sits_out_watches_and_can_sit_again(evening):
    host, _, ewa = gather(evening, "Jan", "Ewa")
    ewa.command(SitOut(True))
    evening.run(1)
    assert (ewa.lobby.seat, host.lobby.watching) == (None, ("Ewa",))
    assert play(evening, host).header.names == ("Ola", "Jan")
    assert evening.watched == [("Ewa", 1)]
    ewa.command(SitOut(False))
    evening.run(1)
    assert play(evening, host).header.names == ("Ola", "Jan", "Ewa")


def test_a_guest_who_dies_as_the_table_starts_leaves_nobody_with_a_seat_and_the_lobby_open(evening):
    host, jan, ewa = gather(evening, "Jan", "Ewa")
    host.command(Start())
    ewa.crash(quietly=True)
    evening.run(2)
    assert jan.saved_tables
    evening.run(12)
    assert "Ewa" in str(host.latest(Remark).text)
    assert not (evening.games or host.saved_tables or jan.saved_tables)
    assert not [each for each in host.notices if isinstance(each, LobbyChanged) and "Jan" in each.watching]
    assert play(evening, host).header.room.number == 1


def test_a_guest_who_wakes_after_its_table_was_called_off_keeps_no_seat(evening):
    host, _, ewa = gather(evening, "Jan", "Ewa")
    host.command(Start())
    ewa.hangs = True
    evening.run(11)
    ewa.hangs = False
    evening.run(5)
    assert not (evening.games or ewa.saved_tables)
    assert play(evening, host).header.names == ("Ola", "Jan", "Ewa")


def test_a_host_that_dies_as_the_table_starts_can_resume_it(evening):
    host, jan = gather(evening, "Jan")
    host.command(Start())
    host.machine.work(evening.now)
    host.crash()
    evening.run(5)
    host.resume()
    evening.run(12)
    assert host.tally.games == jan.tally.games == 1


@pytest.mark.parametrize("end", [lambda host: host.command(Leave()), lambda host: host.crash(quietly=True)])
def test_the_first_to_have_come_takes_over_and_keeps_the_removals(evening, end):
    host, jan, ewa, adam = gather(evening, "Jan", "Ewa", "Adam")
    host.command(Remove("Adam"))
    evening.run(1)
    end(host)
    evening.run(25)
    assert (evening.hosts, ewa.lobby.host, ewa.lobby.names) == ([jan], "Jan", ("Jan", "Ewa"))
    adam.boot()
    evening.connect(adam, jan)
    evening.run(1)
    assert "removed" in str(adam.machine.ending)


def test_a_member_that_nobody_can_reach_gives_way_to_one_that_all_can(evening):
    host, jan, ewa, adam = gather(evening, "Jan", "Ewa", "Adam")
    jan.firewalled = True
    host.crash()
    evening.run(25)
    assert evening.hosts == [ewa]
    assert jan.lobby.names == adam.lobby.names == ("Jan", "Ewa", "Adam")


def test_a_host_that_was_cut_off_comes_back_as_a_member_with_the_same_tally(evening):
    host, jan, ewa = gather(evening, "Jan", "Ewa")
    host.side = 1
    evening.run(25)
    play(evening, jan)
    host.side = 0
    evening.run(10)
    assert (evening.hosts, host.tally.games, host.tally) == ([jan], 1, ewa.tally)


def test_a_watcher_sees_the_end_although_the_host_dies_in_mid_game(evening):
    host, *_ = gather(evening, "Jan", "Ewa")
    evening.join("Adam", stays=False, sits_out=True)
    host.command(SitOut(True))
    evening.run(1)
    host.command(Start())
    evening.run(3)
    host.crash()
    evening.run(15)
    assert evening.watched == [("Adam", 1)]


def test_a_watcher_that_reads_nothing_holds_nothing_up(evening):
    host, _ = gather(evening, "Jan")
    watcher = evening.join("Ewa", sits_out=True)
    evening.run(1)
    watcher.link.far_end.congested = True
    play(evening, host), play(evening, host)
    assert not watcher.link.inbox
    watcher.link.far_end.congested = False
    evening.run(1)
    assert watcher.tally == host.tally


def test_the_seventeenth_watcher_is_refused_and_a_player_is_not(evening):
    gather(evening)
    watchers = [evening.join(f"W{number}", sits_out=True) for number in range(17)]
    player = evening.join("Jan")
    evening.run(1)
    assert [watcher.is_running for watcher in watchers] == [True] * 16 + [False]
    assert player.lobby.seat == 1


def test_a_game_that_goes_on_cannot_be_shelved(evening):
    host, _ = gather(evening, "Jan")
    host.command(Start())
    evening.run(2)
    host.command(Shelve())
    assert "stalled" in str(host.latest(Refused).problem)


def test_a_member_who_returns_to_a_shelved_game_finds_the_lobby(evening):
    host, jan = gather(evening, "Jan")
    host.command(Start())
    evening.run(2)
    jan.crash()
    evening.run(6)
    host.command(Shelve())
    evening.run(1)
    jan.resume()
    evening.run(10)
    assert len(jan.saved_tables) == 1
    assert play(evening, host).header.room.number == 2
    assert (jan.tally.games, jan.tally.unfinished) == (1, 1)


def test_the_tally_follows_keys_and_not_names(evening):
    host, jan = gather(evening, "Jan")
    play(evening, host)
    jan.command(Leave())
    evening.run(1)
    namesake = evening.join("Jan")
    evening.run(1)
    play(evening, host)
    games = {each.key: (each.name, each.games) for each in namesake.tally.standings}
    assert games == {host.key: ("Ola", 2), jan.key: ("Jan", 1), namesake.key: ("Jan2", 1)}


def test_only_the_host_closes_the_room(evening):
    host, jan = gather(evening, "Jan")
    jan.command(CloseRoom())
    assert "Only the host" in str(jan.latest(Refused).problem)
    host.command(CloseRoom())
    evening.run(1)
    assert (jan.machine.ending, evening.running) == (RoomClosed("Ola"), [])


def test_nudges_and_chat_are_limited_and_nobody_speaks_under_anothers_name(evening):
    host, jan = gather(evening, "Jan")
    for _ in range(50):
        jan.command(Nudge("Ola"))
        jan.link.send(RoomChat("Ola", "spam", False))
    jan.command(Chat("x" * 201))
    evening.run(1)
    assert host.notices.count(Nudged("Jan")) == 1
    assert 0 < host.notices.count(RoomSaid("Jan", "spam")) <= 8
    assert "200" in str(jan.latest(Refused).problem)
