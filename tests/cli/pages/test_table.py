"""What surrounds a game in progress."""

from dataclasses import replace

import pytest

from engine.contract import View, Wait
from engine.spicy.events import Passed, Played
from engine.text import Problem
from p2p.commands import Answer, Drop, Nudge, Shelve
from p2p.judge.events import MadeBy, MadeMove
from p2p.judge.rounds import Task
from p2p.notices import Asked, AskOver, CheckWords, Nudged, Waiting
from tests.cli.homes import pass_or_wait
from tests.cli.model.staging import room_of, started
from tests.cli.model.test_table import FACING, HAND, TWO, moment
from tests.cli.pages.staging import with_member
from tests.cli.pages.visitors import play_to_the_end, text_of

ROOM = room_of("Ola", "Jan", "Eve", in_game=True)
OUR_TURN = replace(FACING, turn=0)
SLOW = Waiting(Task.MOVE, (2,), (0, 1, 2), overdue=(2,))


def at_a_table(computers, *more, **seating):
    return computers.staged(ROOM, replace(started(**seating), past=1), moment(Played(1, TWO)), *more)


def ask(number, state, subject):
    return Asked(number, View(state, 0, HAND), state.priorities(0), subject)


def moves(computer):
    return [str(each.move) for each in computer.sent if isinstance(each, Answer)]


def test_the_check_words_are_labelled(computers):
    assert at_a_table(computers, CheckWords("red fox blue sky"))[1].sheet.subtitle == "Check words: red fox blue sky"


def test_a_move_counts_only_for_the_choice_that_was_in_sight(computers):
    computer, ola = at_a_table(computers, ask(1, FACING, 1))
    in_sight = ola.await_turn()
    computer.tell(AskOver(1), ask(2, OUR_TURN, 2))
    with pytest.raises(Problem, match="just landed"):
        ola.move("challenge number", in_sight)
    assert moves(computer) == []


def test_a_double_click_on_a_move_makes_it_once_and_is_no_error(computers, monkeypatch):
    monkeypatch.setattr("cli.pages.stay.DOUBLE_CLICK", 3600)
    computer, ola = at_a_table(computers, ask(1, OUR_TURN, 1))
    scene = ola.await_turn()
    ola.move("pass", scene).move("pass", scene)
    assert moves(computer) == ["pass"]
    with pytest.raises(Problem):
        ola.move("play 7-wasabi as 7-chili", scene)


def test_a_slow_player_is_not_called_absent(computers):
    computer, ola = at_a_table(computers, slow := replace(SLOW, needed=(2,)))
    assert ola.sheet.table.table.describe_trouble(0) == "The table has waited long for Eve, but is still in contact."
    computer.tell(replace(slow, unreachable={2: 0}))
    assert "We need Eve back." in ola.sheet.table.table.describe_trouble(0)


def test_the_vote_is_offered_only_when_it_could_pass_and_says_whose_is_missing(computers):
    computer, ola = at_a_table(computers, SLOW)
    assert "vote" not in ola.acts
    computer.tell(removable := replace(SLOW, removable=(2,)))
    ola.see("Vote to go on without Eve").press("vote").press("vote:2:True")
    computer.tell(replace(removable, drop_requests={2: (0,)}))
    assert "Yet to vote: Jan." in text_of(ola.press("vote").sheet.dialog)
    ola.press("vote:2:False")
    assert computer.sent == [Drop(2, True), Drop(2, False)]


def test_the_dialog_for_a_vote_closes_when_the_player_moves(computers):
    computer, ola = at_a_table(computers, replace(SLOW, removable=(2,)))
    assert ola.press("vote").sheet.dialog
    computer.tell(moment(Passed(2)), Waiting(Task.MOVE, (0,), (0, 1, 2)))
    assert not ola.sheet.dialog
    computer.tell(replace(SLOW, removable=(2,)))
    assert not ola.sheet.dialog


def test_any_player_can_agree_to_put_a_game_aside(computers):
    computer, ola = at_a_table(computers, SLOW, replace(ROOM, host="Jan"))
    ola.press("leave").press("leave:aside")
    assert computer.sent == [Shelve()]


def test_a_stalled_game_can_be_put_aside_by_the_host_alone(computers):
    computer, ola = at_a_table(computers, SLOW, replace(ROOM, can_shelve=True, host="Jan"))
    assert "vote" not in ola.acts
    computer.tell(replace(ROOM, can_shelve=True))
    ola.press("vote").press("shelve")
    assert computer.sent == [Shelve()]


def test_a_slow_player_is_nudged_and_a_nudge_rings(computers):
    computer, ola = at_a_table(computers, SLOW)
    rings = ola.press("nudge").sheet.rings
    computer.tell(Nudged("Jan"))
    assert (computer.sent, ola.sheet.rings, ola.sheet.toast.text) == ([Nudge("Eve")], rings + 1, "Jan nudges you.")


def test_a_player_who_reads_the_rules_is_told_of_their_turn(computers):
    computer, ola = at_a_table(computers)
    ola.press("rules")
    computer.tell(ask(1, OUR_TURN, 1))
    assert (ola.sheet.page, ola.sheet.toast.text, ola.sheet.rings) == ("rules", "Your turn!", 1)


def test_a_move_by_the_clock_stepping_away_and_coming_back_each_leave_a_line(computers):
    by_clock = replace(moment(Passed(2)), made=MadeMove(2, MadeBy.CLOCK, Wait(), FACING, None))
    playing = with_member(ROOM, "Jan", playing=True)
    computer, ola = at_a_table(computers, by_clock, with_member(playing, "Jan", away=True))
    assert ola.sheet.table.snapshot.describe_absence(1) == "bot plays"
    computer.tell(playing)
    assert ola.log.splitlines()[1:] == [
        "Time runs out for Eve. Eve passes.",
        "Jan steps away, and a bot plays their seat.",
        "Jan is back.",
    ]


def test_a_seat_that_a_bot_plays_from_the_start_is_marked(computers):
    snapshot = at_a_table(computers, with_member(ROOM, "Eve", auto=True))[1].sheet.table.snapshot
    assert [snapshot.describe_absence(seat) for seat in range(3)] == ["", "", "bot plays"]


@pytest.mark.parametrize(("run_by", "has_company"), [((0, 0, 0), False), ((0, 1, 2), True)])
def test_leaving_speaks_of_others_only_if_there_are_any(computers, run_by, has_company):
    ola = at_a_table(computers, run_by=run_by)[1].press("leave")
    assert ("the others" in text_of(ola.sheet.dialog), "leave:seat" in ola.acts) == (has_company, has_company)


@pytest.mark.slow
def test_a_hint_is_told_to_the_table_once_and_counted_in_the_result(computers):
    jan = computers.join(ola := computers.host())
    ola.see("Jan").press("start").await_turn()
    advice = ola.press("hint").expect(lambda sheet: sheet.table.advice).table.advice
    assert advice.move in ola.table.moves()
    jan.see("Ola takes a hint.")
    assert ola.press("hint").sheet.table.advice == advice
    play_to_the_end(ola, jan, choose=pass_or_wait)
    assert all("Ola took 1 hint." in each.text for each in (ola, jan))


@pytest.mark.slow
def test_the_host_turns_hints_off_and_everyone_is_told(computers):
    jan = computers.join(ola := computers.host("hints=no"))
    assert jan.rows("Table options")["Hints"].value == "no"
    ola.see("Jan").press("start").await_turn()
    assert "hint" not in ola.acts
    assert ola.press_blindly("hint").sheet.table.advice is None


def test_a_player_who_changes_their_name_in_the_menu_can_resume_their_game(computers):
    ola = computers.against_a_bot(name_is_given=True)
    hand = ola.await_turn().table.hand
    ola.press("leave").press("leave:stop").see("Spicy: Ola, Basil")
    assert ola.press("resume", name="Aleksandra").await_turn().table.hand == hand


@pytest.mark.slow
def test_a_game_survives_a_stop_and_is_then_replayed_and_counted(computers):
    ola = computers.against_a_bot()
    hand = ola.await_turn().table.hand
    ola.press("leave").press("leave:stop").see("Spicy: Ola, Basil").press("past").see("unfinished").press("back")
    assert ola.press("resume").await_turn().table.hand == hand
    ola.move("pass").see("✓ Verified: every signature").press("leave").press("past").see("★ Basil -6, Ola -7")
    [replay] = (act for act in ola.acts if act.startswith("replay:"))
    assert ola.press(replay).expect("replay").table.table.hand == hand
    assert "In all: 0 won of 1 game" in ola.press("back").press("stats").see("In all").text
    assert "resume" not in ola.press("back").press("back").acts


@pytest.mark.slow
def test_leaving_is_asked_about_first_and_the_other_players_win_is_called_cut_short(computers):
    jan = computers.join(ola := computers.host())
    ola.see("Jan").press("start").await_turn()
    assert jan.table.hand
    assert jan.press("leave").see("Leave the table?").press("close").sheet.page == "table"
    jan.press("leave").press("leave:room")
    assert "! Every step holds, but the game was cut short when Jan left." in ola.see("You win!").text
    assert jan.press("past").see("Ola -6, Jan (out)")
