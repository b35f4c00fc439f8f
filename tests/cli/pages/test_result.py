"""The end of a game, and the way to the next."""

from dataclasses import replace
from pathlib import Path

import pytest

from cli.model.recording import read_recording
from cli.pages.blocks import Board, Chart, Shown
from cli.pages.outcome import draw_outcome
from engine.ginny_o.events import ShowedRack
from engine.spicy.events import Played
from p2p.commands import ComeBack, SetReady, SitOut, Start
from p2p.notices import Hints, RoomSaid, Standing, TallyChanged
from p2p.storage.home import Home
from tests.cli.homes import pass_or_wait
from tests.cli.pages.staging import ended, with_member
from tests.cli.pages.visitors import play_to_the_end, text_of, within
from tests.p2p.judge.lockstep import Lockstep

FIXTURES = Path(__file__).parents[2] / "fixtures"


def outcome_of(home, path):
    recording = read_recording(Home(home), path)
    return recording, draw_outcome(recording.table, recording.result, 1)


def test_the_verdict_and_the_tally_come_before_the_story(computers, honest_game):
    tally = TallyChanged(1, 0, (Standing("P1", b"", 1, 1),))
    text = text_of(computers.staged(*ended(honest_game), tally)[1].expect("result").blocks)
    assert text.index("✓ Verified") < text.index("Scores") < text.index("Wins after 1") < text.index("Challenges won:")


def test_the_result_says_what_a_bot_and_hints_did_for_each_person(computers, helped_game):
    text = computers.staged(*ended(helped_game))[1].text
    assert "P0 took 2 hints. A bot made 3 of P2's 3 moves." in text


def test_the_notes_about_a_game_leave_the_chat_when_it_ends(computers, honest_game):
    *game, end = ended(honest_game)
    computer, visitor = computers.staged(*game, RoomSaid("P1", "good luck"), Hints((0, 1, 0)))
    assert len(visitor.expect("table").chat.lines) == 2
    computer.tell(end)
    assert [line.kind for line in visitor.expect("result").chat.lines] == ["chat"]


def test_the_result_names_a_cheat_and_the_deed_once(computers, home):
    text = text_of(outcome_of(home, FIXTURES / "v1" / "conviction.nodealer")[1])
    assert "P0 cheated: played a card that it did not hold" in text
    assert text.count("did not hold") == 1


def test_ginny_os_result_has_the_board_and_the_racks(computers, home):
    recording, blocks = outcome_of(home, FIXTURES / "v2" / "ginny-o.nodealer")
    [board] = within(blocks, Board)
    assert board.scene.table.state == recording.table.state
    racks = [moment.event.tiles for moment in recording.table.moments if isinstance(moment.event, ShowedRack)]
    assert racks and all(" ".join(rack) in text_of(blocks) for rack in racks)


def test_a_forfeited_game_of_ginny_o_claims_no_empty_rack_and_its_chart_ends_a_leavers_line(computers):
    lockstep = Lockstep("ginny-o", 2).play(until=lambda judge: judge.round.ask)
    _computer, ola = computers.staged(*ended(lockstep.remove(lockstep.leaving(1)).play()))
    assert ola.rows("Scores")["★ P0"].detail == "0 from melds; the rack was never shown"
    [chart] = within(ola.sheet, Chart)
    assert [each.final for each in chart.series] == ["0", "(out)"]


def test_after_a_game_against_bots_the_menu_is_one_press_away_and_there_is_no_chat(computers, honest_game):
    room, *game = ended(honest_game, private=True)
    sheet = computers.staged(replace(room, members=room.members[:1]), *game)[1].expect("result")
    assert "Back to the menu" in [each.label for each in sheet.buttons] and sheet.chat is None


@pytest.mark.parametrize(
    ("seat", "member", "sent"),
    [
        (1, {}, [SetReady(True)]),
        (1, {"away": True}, [ComeBack(), SetReady(True)]),
        (1, {"sits_out": True}, [SitOut(False), SetReady(True)]),
        (0, {}, [SetReady(True)]),
        (0, {"ready": True}, [Start()]),
    ],
    ids=["a player", "one for whom a bot stands in", "a watcher", "a host who waits", "a host whose friend is ready"],
)
def test_playing_again_gives_the_player_a_seat_of_their_own(computers, honest_game, seat, member, sent):
    room, *game = ended(honest_game, seat)
    computer, player = computers.staged(room, *game, with_member(room, "P1", **member))
    assert (player.press("again").sheet.page, computer.sent) == ("lobby", sent)


def test_one_press_on_the_result_leads_to_the_choice_of_game(computers, honest_game):
    _computer, ola = computers.staged(*ended(honest_game))
    assert ola.press("change").sheet.title == "The next game"
    assert ola.press("choose").sheet.page == "lobby"


def test_showing_is_not_offered_for_cards_that_were_turned_over(computers, honest_game):
    assert any(isinstance(each.event, Played) and each.event.seat == 0 for each in honest_game.judge.protocol.moments)
    assert "show" not in computers.staged(*ended(honest_game))[1].see("Scores").acts


@pytest.mark.slow
def test_a_card_is_shown_once_it_is_covered_and_all_of_them_after_the_game(computers):
    jan = computers.join(ola := computers.host("worlds-end=1 window=0"))
    ola.see("Jan").press("start")
    laid = []
    for player, claim in ((ola, "1-chili"), (jan, "2-chili"), (ola, "3-chili"), (jan, "4-chili")):
        laid.append(player.lay(claim))
        if len(laid) == 1:
            assert jan.await_turn() and "show" not in ola.acts
        if len(laid) == 2:
            ola.press("show")
            [shown] = jan.expect(lambda sheet: sheet.table.table.shown).table.table.shown
            assert (shown.name, [each.card for each in shown.cards]) == ("Ola", laid[:1])
    play_to_the_end(ola, jan, choose=pass_or_wait)
    jan.press("show")
    [block] = within(ola.expect(lambda sheet: len(next(within(sheet, Shown)).scene.table.shown) == 2), Shown)
    assert [each.card for each in block.scene.table.shown[-1].cards] == laid[1::2]
    assert jan.expect(lambda sheet: "show" not in jan.acts)


@pytest.mark.slow
def test_a_game_against_bots_is_played_again_with_one_press(computers):
    ola = computers.against_a_bot()
    ola.move("pass").see("Wins after 1 game").press("again")
    ola.move("pass").see("Wins after 2 games").press("lobby")
    assert "nodealer join" not in ola.text and "start" in ola.acts


@pytest.mark.slow
def test_an_evening_keeps_the_players_and_a_tally_through_a_change_of_game(computers):
    jan = computers.join(ola := computers.host(code="yes"))
    ola.see("Jan").press("start").await_turn()
    ola.press("invite")
    eve = computers.join(ola, "Eve")
    ola.press("close")
    assert (eve.table.seat, eve.table.hand) == (None, ())
    assert eve.sheet.table.notice == "You are watching, and have a seat in the next game."
    eve.press("say", chat="<b>hi</b>")
    assert ola.see("Eve: “<b>hi</b>”").sheet.table.snapshot.describe_watchers() == "Watching: Eve"
    ola.move("pass")
    for each in (ola, jan, eve):
        each.see("Wins after 1 game: Jan 1, Ola 0")
    jan.press("again")
    ola.see("Ready for another game: Jan").press("change").press("game", "ginny-o").choose("Length", "short")
    ola.press("choose").see("Not ready yet: Eve")
    jan.see("7 by 7")
    eve.see("Next: Ginny-O")
    ola.press("start")
    assert (eve.table.rules.name, eve.table.seat) == ("ginny-o", 2)
    jan.press("away").see("Take your seat back")
    eve.see("Jan steps away")
    jan.press("come-back")
    eve.see("Jan is back.")


@pytest.mark.slow
def test_one_who_asks_to_watch_gets_no_seat_and_no_hand(computers):
    ola = computers.host(bots="1")
    eve = computers.join(ola, "Eve", "watch")
    ola.see("watches").press("start").await_turn()
    assert (eve.table.seat, eve.table.hand, eve.sheet.table.notice) == (None, (), "You are watching.")


@pytest.mark.slow
def test_a_phones_guest_has_their_own_record_and_past_games_and_is_shown_no_path(computers):
    computer = computers.start()
    ola = computer.visit().press("host").press("open", options="worlds-end=1 window=0 first=Ola").press("invite")
    jan = computer.phone("Jan")
    ola.see("a phone run by Ola").press("start")
    play_to_the_end(ola, jan, choose=pass_or_wait)
    seen = [jan.text, jan.press("stats").see("In all: 1 won of 1 game").text]
    seen.append(jan.press("back").press("past").see("✓ valid").see("★ Jan -6, Ola -7").text)
    [replay] = (act for act in jan.acts if act.startswith("replay:"))
    jan.press(replay).expect("replay")
    assert [each.label for each in jan.picker("Whose hand").options] == ["Jan"]
    assert str(computer.home.folder) not in "".join(seen) and str(computer.home.folder) in ola.text
