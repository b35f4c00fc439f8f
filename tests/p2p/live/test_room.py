"""Rooms that last, with real games."""

from io import BytesIO
from threading import Semaphore

import pytest

from engine.games import GAMES
from engine.options import read_options
from p2p.commands import (
    AllowWatching,
    Answer,
    Chat,
    CloseRoom,
    ComeBack,
    Drop,
    GiveUpSeat,
    HandToBot,
    Leave,
    Nudge,
    SetFirst,
    SetGame,
    Shelve,
    Start,
    StepAway,
)
from p2p.evening.party_runner import PartyRunner
from p2p.judge.events import Moment
from p2p.judge.options import all_options
from p2p.judge.verify import verify
from p2p.net.links import Links
from p2p.notices import (
    Asked,
    CheckWords,
    Finished,
    Listening,
    LobbyChanged,
    Nudged,
    RoomClosed,
    RoomSaid,
    Said,
    Shelved,
    Started,
    Stopped,
    TallyChanged,
    Waiting,
    Watching,
)
from p2p.room.messages import Presence, Records, RoomChat, RoomNudge, Stall
from tests.p2p.live.by_hand import say_hello

pytestmark = pytest.mark.slow
STAYS = {"stay": True}
BOT = {"stay": True, "control": "easy"}
GINNY_O = GAMES["ginny-o"]


def between_games(count):
    return lambda lobby: not lobby.in_game and len(lobby.names) == count


def away(*names):
    return lambda lobby: tuple(member.name for member in lobby.members if member.away) == names


def let_bots_play(*nodes):
    for node in nodes:
        node.send(HandToBot("easy"))


def test_a_latecomer_watches_then_plays_the_next_game_and_has_the_same_tally(club):
    host, guest = club.hosted(players=2, me=STAYS), club.join(**BOT)
    host.next(Asked)
    late = club.join("Ewa", **BOT)
    assert late.next(Watching).past
    host.next(LobbyChanged, lambda lobby: lobby.watching == ("Ewa",))
    let_bots_play(host)
    first = [node.next(Finished) for node in (host, guest, late)]
    assert len({end.transcript.read_bytes() for end in first}) == 1
    assert [moment.event for moment in late.of_kind(Moment)] == [
        moment.event for moment in verify(BytesIO(first[0].transcript.read_bytes()), GAMES, {}).moments
    ]
    assert not any(hand for moment in late.of_kind(Moment) for hand in moment.hands.values())
    assert late.of_kind(CheckWords) == host.of_kind(CheckWords)
    host.send(SetGame(GINNY_O, read_options(all_options(GINNY_O), {"stall-rounds": "1"})))
    late.next(LobbyChanged, lambda lobby: lobby.rules is GINNY_O)
    host.send(Start())
    second = late.next(Started).header
    assert (second.names, second.room.number, second.room.previous) == (
        ("Ola", "Jan", "Ewa"),
        2,
        first[0].report.header.id,
    )


def test_no_player_is_shown_as_a_watcher_while_the_game_starts(club):
    host, guest = club.hosted(players=2, me=STAYS), club.join(**STAYS)
    host.next(Asked), guest.next(Moment)
    assert {lobby.watching for node in (host, guest) for lobby in node.of_kind(LobbyChanged)} == {()}


def test_the_tally_follows_each_end_and_survives_the_host(club):
    host = club.hosted(players=3, me=BOT, code="tango")
    guest = club.join(code="tango", **BOT)
    guest.next(LobbyChanged)
    other = club.join("Ewa", code="tango", **BOT)
    report = host.next(Finished).report
    tally = host.next(TallyChanged)
    assert {each.name for each in tally.standings if each.wins} == {
        report.header.names[seat] for seat in report.winners
    }
    assert guest.next(TallyChanged) == other.next(TallyChanged) == tally
    host.send(Leave())
    listening = guest.next(Listening)
    assert listening.code == "tango"
    other.next(LobbyChanged, lambda lobby: lobby.host == "Jan" and lobby.names == ("Jan", "Ewa"))
    club.address = listening.addresses[0]
    assert club.join("Adam", code="tango", **BOT).next(TallyChanged) == tally


def test_a_watcher_waits_for_the_game_and_stops_with_its_own_valid_transcript(club):
    host = club.hosted(players=2, me={"control": "easy"})
    watcher = club.join("Ewa", sits_out=True)
    assert host.next(LobbyChanged, lambda lobby: lobby.watching).names == ("Ola",)
    club.join(control="easy")
    end = watcher.next(Finished)
    assert (end.report.verdict, end.transcript.read_bytes()) == ("valid", host.next(Finished).transcript.read_bytes())
    assert watcher.next(Stopped).problem is None
    assert not watcher.of_kind(Asked)


def test_the_host_can_turn_watching_off(club):
    host, watcher = club.hosted(), club.join("Ewa", sits_out=True)
    watcher.next(LobbyChanged)
    host.send(AllowWatching(False))
    assert "watching off" in watcher.problem()
    assert "watching off" in club.join("Adam", sits_out=True).problem()


def test_a_player_who_gives_up_the_seat_learns_who_won(club):
    host = club.hosted(players=3, me=STAYS, options={"worlds-end": "6"})
    guest, other = club.join(**STAYS), club.join("Ewa", **STAYS)
    host.next(Asked)
    host.send(GiveUpSeat())
    assert not host.next(Finished).report.finished
    assert host.next((TallyChanged, Watching)) == TallyChanged(0, 0, ())
    host.next(Watching)
    let_bots_play(guest, other)
    assert host.next(Finished).report.winners == guest.next(Finished).report.winners
    assert host.next(TallyChanged) == guest.next(TallyChanged)


def test_chat_reaches_players_and_watchers_once_and_a_nudge_only_its_target(club):
    host, guest = club.hosted(players=2, me=STAYS), club.join(**STAYS)
    host.next(Asked)
    watcher = club.join("Ewa", sits_out=True)
    watcher.next(Watching)
    guest.send(Chat("from the table"))
    assert host.next(Said) == Said(1, "from the table")
    assert watcher.next(RoomSaid) == RoomSaid("Jan", "from the table")
    watcher.send(Nudge("jan"))
    watcher.send(Chat("from the sofa"))
    assert guest.next(Nudged) == Nudged("Ewa")
    assert host.next(RoomSaid) == guest.next(RoomSaid) == RoomSaid("Ewa", "from the sofa")
    assert not host.of_kind(Nudged)


def test_stepping_away_is_told_survives_a_resume_and_can_be_taken_back(club):
    host = club.hosted(players=2, me=STAYS, options={"first": "Ola", "worlds-end": "40"})
    guest = club.join(**STAYS)
    guest.next(Started)
    guest.send(StepAway("easy"))
    host.next(LobbyChanged, away("Jan"))
    guest.stop()
    host.next(LobbyChanged, away())
    back = club.resume("Jan", **STAYS)
    host.next(LobbyChanged, away("Jan"))
    back.send(ComeBack())
    host.next(LobbyChanged, away())
    let_bots_play(host)
    assert back.next(Asked)


@pytest.mark.parametrize("since", ["the lobby", "the deal"])
def test_a_stand_in_does_not_ask_to_drop_a_player_who_thinks(club, monkeypatch, since):
    monkeypatch.setattr("p2p.party.waiting.LEAST_PATIENCE", 0)
    host = club.hosted(me=STAYS, options={"patience": "1"})
    guest = club.join(**STAYS)
    host.next(LobbyChanged, lambda lobby: len(lobby.names) == 2)
    if since == "the lobby":
        guest.send(StepAway("easy"))
        host.next(LobbyChanged, away("Jan"))
    host.send(Start())
    guest.next(Started)
    if since == "the deal":
        guest.send(StepAway("easy"))
    asked = host.next(Asked)
    assert guest.next(Waiting, lambda waiting: waiting.overdue == (0,)).drop_requests == {}
    host.send(Answer(asked, asked.view.moves()[0]))
    let_bots_play(host)
    assert host.next(Finished).report.on_the_word_of == ()


def test_a_stalled_game_is_shelved_for_another_and_finished_later(club, monkeypatch):
    monkeypatch.setattr("p2p.evening.tables._STUCK_IF_SHELVED", 0)
    host, guest = club.hosted(players=3, bots=1, me=STAYS), club.join(**STAYS)
    shelved = guest.next(Started).header
    guest.stop()
    host.next(LobbyChanged, lambda lobby: lobby.can_shelve)
    host.send(Shelve())
    host.next(Shelved)
    assert host.next(TallyChanged) == TallyChanged(0, 1, ())
    let_bots_play(host)
    host.send(Start())
    assert host.next(Finished).report.header.names == ("Ola", "Basil")
    host.send(Leave())
    host.node.wait()
    for node in [club.resume(name, control="easy") for name in ("Ola", "Jan")]:
        report = node.next(Finished).report
        assert (report.header.id, report.verdict) == (shelved.id, "valid")


def test_a_member_who_stops_between_games_resumes_into_the_room(club):
    host, guest = club.hosted(players=2, me=BOT), club.join(**BOT)
    tally = guest.next(TallyChanged)
    host.next(Finished)
    guest.stop()
    back = club.resume("Jan", **BOT)
    assert back.next(TallyChanged) == tally
    assert back.next(LobbyChanged).names == ("Ola", "Jan")


def test_a_room_that_is_closed_on_purpose_is_no_failure(club):
    host, guest = club.hosted(me=STAYS), club.join(**STAYS)
    guest.next(LobbyChanged)
    host.send(CloseRoom())
    for node in (host, guest):
        assert node.next(RoomClosed) == RoomClosed("Ola")
        assert node.next(Stopped).problem is None


def test_a_host_with_no_seat_lends_two_and_follows_their_game(club):
    lender = club.hosted(bots=1, me={"stay": True, "sits_out": True}, code="tango", options={"first": ""})
    phones = [club.lend(lender, name) for name in ("Jan", "Ewa")]
    lender.next(LobbyChanged, between_games(3))
    lender.send(Start())
    header = phones[0].next(Started).header
    assert [(player.kind, player.computer) for player in header.players] == [("bot", 0), ("phone", 0), ("phone", 0)]
    assert len({player.identity for player in header.players} | {*header.computers}) == 4
    lender.next(Watching)
    let_bots_play(*phones)
    assert lender.next(Finished).report.verdict == "valid"


def test_a_guest_lends_a_seat_and_the_phone_returns_to_it_when_the_lender_resumes(club):
    host, lender = club.hosted(me=STAYS), club.join(**STAYS)
    lender.next(LobbyChanged)
    phone = club.lend(lender, "Ewa")
    assert [seat.computer for seat in phone.next(LobbyChanged).seats] == [0, 1, 1]
    host.send(SetFirst("Ewa"))
    host.send(Start())
    hand = phone.next(Asked).view.hand
    phone.stop(), lender.stop()
    lender = club.resume("Jan", **STAYS)
    lender.next(LobbyChanged)
    assert club.lend(lender, "Ewa").next(Asked).view.hand == hand


def finish_without_ewa(club):
    """Returns the host, once the others have voted Ewa out and let bots play on."""
    host, guest = club.hosted(players=3, me=STAYS), club.join(**STAYS)
    guest.next(LobbyChanged)
    gone = club.join("Ewa", **STAYS)
    host.next(Asked)
    gone.stop()
    for node in (host, guest):
        node.next(Waiting, lambda waiting: waiting.removable)
        node.send(Drop(2, True))
    let_bots_play(host, guest)
    return host


def test_one_who_was_voted_out_and_returns_after_the_end_learns_it_and_has_no_game_left(club, monkeypatch):
    closed, close = Semaphore(0), Links.close
    monkeypatch.setattr(Links, "close", lambda links: (close(links), closed.release()))
    host = finish_without_ewa(club)
    end, tally = host.next(Finished), host.next(TallyChanged)
    for _ in range(3):  # until then, the vote against her may still be queued in a socket
        assert closed.acquire(timeout=60)
    back = club.resume("Ewa", **STAYS)
    assert back.next(Finished).report.winners == end.report.winners
    assert back.next(TallyChanged) == tally
    back.send(Leave())
    back.node.wait()
    assert "no unfinished game" in club.resume("Ewa").problem()


def test_one_who_returns_while_the_others_linger_hears_of_the_vote_from_them_and_gets_the_tally(club, monkeypatch):
    is_needed = PartyRunner.is_needed
    monkeypatch.setattr(PartyRunner, "is_needed", lambda runner, now: runner.saved.party < 2 or is_needed(runner, now))
    tally = finish_without_ewa(club).next(TallyChanged)
    back = club.resume("Ewa", **STAYS)
    assert [(out.seat, out.voters) for out in back.next(Finished).report.outs] == [(2, (0, 1))]
    assert back.next(TallyChanged, lambda notice: notice.games) == tally
    back.send(Leave())
    back.node.wait()
    assert "no unfinished game" in club.resume("Ewa").problem()


def test_sixteen_watchers_that_read_nothing_and_send_anything_do_not_stop_a_game(club, monkeypatch):
    monkeypatch.setattr("p2p.live.channel.SILENCE", 600)  # they send no pings, and may take long to gather
    host, guest = club.hosted(players=2, me=STAYS), club.join(**BOT)
    table = host.next(Started).header.id
    watchers = [say_hello(club, sits_out=True) for _ in range(16)]
    host.next(LobbyChanged, lambda lobby: len(lobby.watching) == 16)
    for number, watcher in enumerate(watchers):
        noise = [
            Presence(watcher.people, wants=table),
            Presence(watcher.people, playing=table, stall=Stall(needed=(0, 1), may_shelve=True), has=(table,)),
            Records(table, 0, b"not the transcript", False, True),
            RoomChat("Ewa", "x" * 200, True),
            RoomChat("Ola", "x" * 200, True),
            RoomNudge("Ewa", "Ola"),
        ]
        for message in noise[:1] if number % 2 else noise * 40:
            watcher.send(message)
    watchers[1].send_frame(b"\xc1")
    let_bots_play(host)
    assert host.next(Finished).report.verdict == guest.next(Finished).report.verdict == "valid"
    host.send(Start())
    assert guest.next(Finished).report.header.names == ("Ola", "Jan")
