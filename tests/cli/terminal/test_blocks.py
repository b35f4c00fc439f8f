"""Whatever a page is given appears in the terminal and can be used there, with no change to the renderer."""

from dataclasses import replace
from functools import cache
from typing import get_args

import pytest

from cli.model.shown import ShownCards
from cli.pages import blocks as kinds
from cli.pages.blocks import Act, Block, Buttons, Dialog, Row, Rows, Scene, Sheet, TextBox, Words, button, picker
from engine.spicy.cards import Declaration
from engine.spicy.moves import Play
from p2p.judge.showing import ShownCard
from tests.cli.dealt import Dealt
from tests.cli.terminal.screen import OnePage, Screen

NOTHING = Act("nothing", lambda value: None)


@cache
def scene_of(game):
    dealt = Dealt(game)
    cards = (ShownCard("7-wasabi", Play(Declaration(2, "chili"), cards=("?",)), 0),)
    return Scene(dealt.snapshot, replace(dealt.table, shown=(ShownCards("spicy", 1, "Jan", cards, 0),)))


def samples():
    """A block of each kind, and what it must put on the screen."""
    return [
        (kinds.Logo(), "█ ▀█ █  █"),
        *((Words("Some words", tone), "Some words") for tone in get_args(kinds.Tone)),
        (kinds.Story("ginny-o", [("Jan", 1), (" lays 7H.", None)]), "Jan lays 7♥."),
        *((kinds.Group("A title", [Words("inside")], folded), "A title") for folded in (False, True)),
        (kinds.Columns([Words("left")], [Words("right")]), "left" + " " * 35 + "right"),
        (kinds.Extra([Words("if there is room")]), "if there is room"),
        (Buttons([button("new", "A new button", print)]), "► A new button"),
        (Rows([Row("Jan", "the detail", "12")]), "Jan  12  the detail"),
        *((picker("p", "Size", {"s": "small"}, "s", print, look=look), "small") for look in ("", "tabs", "cards")),
        (TextBox("t", "A box", "typed", 9), "A box    typed"),
        (kinds.Slider("Step 2 of 9", NOTHING, 2, 1, 9), "Step 2 of 9"),
        (kinds.Meter("Working"), "Working"),
        (kinds.Qr("A code", ["10", "01"]), "██▄▀██"),
        (kinds.Chart("Scores", [kinds.Series("Jan", 0, [0, 7], "7")]), "▁█"),
        (kinds.Board(scene_of("ginny-o")), "A    B    C"),
        (kinds.Shown(scene_of("spicy")), "Jan shows: 7 wasabi (laid as 2 chili)."),
        (kinds.WaxSeal("Seal", "sealed", "a" * 64, "opened by", "7H", "b" * 64, "a line"), "opened by 7H"),
        (kinds.Files("Files here"), "Files here"),
    ]


def showing(computers, *blocks, **more):
    return Screen(computers.start(), OnePage(lambda: Sheet("test", "A page", blocks=blocks, **more)))


def test_every_kind_of_block_is_drawn(computers):
    assert {type(block) for block, _wanted in samples()} == set(get_args(Block))
    for block, wanted in samples():
        assert wanted in showing(computers, block).text.replace("\xa0", " "), block


@pytest.mark.parametrize("size", [(80, 24), (200, 60)])
def test_every_kind_of_block_is_drawn_in_ascii_too(computers, size):
    place = OnePage(lambda: Sheet("test", "A page", blocks=[block for block, _wanted in samples()]))
    screen = Screen(computers.start(), place, size=size, plain=True)
    for _page in range(5):
        assert screen.press("pagedown").text.isascii()
    assert "Files here" in screen.text


@pytest.mark.parametrize("place", ["buttons", "menu"])
def test_a_new_button_that_names_no_key_is_given_a_free_one_and_can_be_clicked(computers, place):
    done = []
    added = button("new", "Quit it", lambda: done.append("new"), repeats=True)
    screen = showing(computers, **{place: [button("old", "Undo", print, keys="u"), added]})
    assert "I quit it" in screen.words
    screen.press("i").click("quit it")
    assert done == ["new", "new"]


def test_a_new_button_of_a_row_and_of_a_dialog_is_reached_by_the_arrows(computers):
    done = []
    rows = [Row(name, buttons=[button(name, "Wave", lambda name=name: done.append(name))]) for name in ("Jan", "Eve")]
    screen = showing(computers, Rows(rows)).press("down", "w")
    answers = [button(name, name, lambda name=name: done.append(name)) for name in ("yes", "no")]
    screen.renderer.window.ask(lambda: Dialog("Really?", [Words("Think.")], answers))
    assert "Think." in screen.text
    assert "Think." not in screen.press("down", "enter").text
    assert done == ["Eve", "no"]


def test_a_button_that_does_not_work_has_no_key(computers):
    assert "start" not in showing(computers, buttons=[button("start", "Start", print, enabled=False)]).text


def test_what_is_extra_gives_way_to_the_rest(computers):
    text = showing(computers, kinds.Extra([Words("extra")]), *(Words(f"line {number}") for number in range(21))).text
    assert "extra" not in text and "line 0" in text and "line 20" in text


def test_a_long_page_says_at_once_that_it_scrolls_and_does_so_to_its_end(computers):
    screen = showing(computers, *(Words(f"line {number}") for number in range(60)))
    text = screen.text
    assert "↓ more" in text and "scroll" in text and "line 59" not in text
    assert "line 59" in screen.press(*["down"] * 50).text


def test_tabs_stay_in_sight_and_paging_skips_no_line(computers):
    tabs = picker("tab", "Tabs", {"one": "First tab"}, "one", print, look="tabs")
    screen, seen = showing(computers, tabs, *(Words(f"line {number}.") for number in range(60))), ""
    for _page in range(5):
        assert "First tab" in screen.text
        seen += screen.text
        screen.press("pagedown")
    assert all(f"line {number}." in seen for number in range(60))


def test_the_cursor_keeps_its_row_in_sight(computers):
    screen = showing(computers, Rows([Row(f"row {number}", buttons=[button("b", "B", print)]) for number in range(60)]))
    assert "► row 59" in screen.press("up").text
    assert "► row 0" in screen.press("down").text


def test_a_score_names_cards_by_their_signs_but_a_player_called_7h_stays_so(computers):
    rows = Rows([Row("Ola", "7H left", "-7", seat=0), Row("Today", "7H won")])
    text = Screen(computers.start(), OnePage(lambda: Sheet("result", "", blocks=[rows]))).text
    assert "7♥ left" in text and "7H won" in text
