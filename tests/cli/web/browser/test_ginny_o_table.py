import re

import pytest

from cli.web.tab import Drafted, Moved, Pressed, Tab
from tests.cli.web.browser.browsers import DESKTOP, expect, misfits
from tests.cli.web.browser.players import read

pytestmark = pytest.mark.slow


@pytest.fixture
def table(stage):
    """Ola has drawn, and holds none of these tiles twice."""
    table = stage("ginny-o", names=("Ola", "Jan"))
    table.play(0, "draw")
    table.hold("7H 8H 9H joker QS KD 10C 2S")
    return table


def tile(page, card):
    return page.locator(f".rack [data-card='{card}']")


def square(page, name):
    return page.locator(f"[data-square={name}]")


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def touch(page, *steps):
    """Each step says where every finger is."""
    session = page.context.new_cdp_session(page)
    for kind, fingers in [("touchStart", steps[0]), *(("touchMove", step) for step in steps[1:]), ("touchEnd", [])]:
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def test_tiles_are_tapped_into_place_with_the_reason_or_the_score_before_they_are_played(table, visit):
    page = visit(table.url)
    square(page, "H7").tap()
    assert square(page, "H7").bounding_box()["width"] > 36  # it has zoomed in by itself
    square(page, "H7").tap()  # turns the arrow down
    tile(page, "7H").tap()
    tile(page, "8H").tap()
    expect(page.locator(".verdict")).to_have_text("H7-H8 would be two tiles, which is no meld.")
    expect(page.get_by_role("button", name="Play them")).to_be_disabled()
    tile(page, "joker").tap()
    expect(page.locator(".fits button")).to_have_accessible_name("9 of hearts")
    assert misfits(page) == []
    page.locator(".fits button").tap()
    expect(page.locator(".verdict")).to_have_text("15 points. Run H7-H9: 7 + 8 + 0 = 15.")
    assert misfits(page) == []
    page.get_by_role("button", name="Play them +15").tap()
    expect(square(page, "H9")).to_have_accessible_name("H9, joker as 9 of hearts")
    assert table.sent == ["place H7 down 7H 8H joker=9H"]


def test_two_fingers_zoom_and_one_drags_tiles(table, visit):
    page = visit(table.url, color_scheme="dark")
    centre, before = middle(square(page, "H8")), square(page, "H8").bounding_box()["width"]
    touch(page, *([centre | {"x": centre["x"] + side * reach} for side in (-1, 1)] for reach in (40, 60, 80)))
    page.wait_for_function("least => document.querySelector('.square').offsetWidth > least", arg=1.8 * before)
    for source, target in (("7H", "G8"), ("8H", "H8"), ("9H", "I9")):
        touch(page, [middle(tile(page, source))], [centre], [middle(square(page, target))])
    expect(page.locator(".verdict")).to_have_text("The tiles of one play lie in one row or one column.")
    touch(page, [middle(square(page, "I9"))], [centre], [middle(square(page, "I8"))])
    expect(page.locator(".verdict")).to_contain_text("24 points.")
    assert table.sent == []
    assert misfits(page) == []


def test_a_zoomed_board_keeps_the_letters_and_numbers_of_its_squares_in_sight(table, visit):
    page = visit(table.url)
    square(page, "L12").tap()
    expect(square(page, "A1")).not_to_be_in_viewport()
    for label, axis in (("L", "x"), ("12", "y")):
        expect(coordinate := page.locator(f"[data-label='{label}']")).to_be_in_viewport(ratio=0.9)
        assert middle(coordinate)[axis] == pytest.approx(middle(square(page, "L12"))[axis], abs=3)


@pytest.mark.parametrize("name", ["A1", "K5", "O15"])
def test_the_square_that_was_tapped_stays_under_the_finger_as_the_board_zooms(table, visit, name):
    page = visit(table.url)
    spot = middle(square(page, name))
    for way in ("across", "down"):
        page.touchscreen.tap(**spot)
        expect(square(page, name)).to_have_attribute("aria-label", re.compile(f"{way}$"))
        assert square(page, name).bounding_box()["width"] > 36


def test_at_the_edge_the_arrow_turns_back_and_a_reload_keeps_the_tiles_and_the_racks_order(table, visit):
    page = visit(table.url)
    page.get_by_role("button", name="Sort the rack").tap()
    order = read(page, ".rack button", "card")
    square(page, "N8").tap()
    for card in ("8H", "9H"):
        tile(page, card).tap()
    expect(page.locator(".cursor")).to_have_attribute("data-square", "M8")
    expect(page.locator(".cursor")).to_be_in_viewport(ratio=0.9)
    page.reload()
    expect(page.locator(".verdict")).to_be_visible()
    assert read(page, ".drafted", "square") == ["N8", "O8"]
    assert read(page, ".rack button", "card") == order == ["2S", "QS", "7H", "8H", "9H", "KD", "10C", "joker"]


@pytest.mark.parametrize("rack", ["7H 8H 9H joker QS KD 10C 2S", "2S 4H 6D 8C 10S QH KD AC"])
def test_a_hint_is_followed_by_one_draft_whether_or_not_it_is_a_play(table, visit, monkeypatch, rack):
    heard, receive = [], Tab.receive
    monkeypatch.setattr(Tab, "receive", lambda tab, request: heard.append(type(request)) or receive(tab, request))
    table.hold(rack)
    (page := visit(table.url)).get_by_role("button", name="Hint").tap()
    page.locator("[data-move=place]:enabled, [data-move^=confirm]").tap()
    expect(page.locator(".yours")).to_have_count(0)
    assert heard == [Pressed, Drafted, Moved]


def test_a_play_is_made_by_keyboard_alone(table, visit):
    page = visit(table.url, DESKTOP)
    square(page, "H8").focus()
    for key in ("ArrowLeft", "Enter", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(tile(page, "2S")).to_be_focused()
    for key in ("Tab", "Enter") * 3:
        page.keyboard.press(key)
    page.get_by_role("button", name="Play them +24").press("Enter")
    expect(page.locator("#spoken")).to_contain_text("Ola places 7 of hearts 8 of hearts 9 of hearts for 24 points")
    assert table.sent == ["place G8 across 7H 8H 9H"]


def test_a_discard_and_an_exchange_need_a_second_tap(table, visit):
    page = visit(table.url)
    page.get_by_role("button", name="Hint").tap()
    expect(page.locator(".prompt")).to_contain_text("Hint: Lay")
    page.get_by_role("button", name="Take back").tap()
    tile(page, "QS").tap()
    page.get_by_role("button", name="Discard").tap()
    expect(page.locator(".prompt")).to_contain_text("Choose one tile to discard.")
    tile(page, "KD").tap()
    page.get_by_role("button", name="Discard").tap()
    expect(tile(page, "KD")).to_have_count(0)
    table.play(1, f"exchange {table.dealer.hands[1][0]}")
    page.get_by_role("button", name="Exchange").tap()
    tile(page, "QS").tap()
    tile(page, "2S").tap()
    page.get_by_role("button", name="Exchange").tap()
    expect(page.locator("#spoken")).to_contain_text("Ola exchanges 2 tiles")
    assert table.sent == ["discard KD", "exchange 2S QS"]
