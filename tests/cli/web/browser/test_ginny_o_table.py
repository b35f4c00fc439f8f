import pytest

from tests.cli.web.browser.browsers import DESKTOP, expect, flaws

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
    assert flaws(page) == []
    page.locator(".fits button").tap()
    expect(page.locator(".verdict")).to_have_text("15 points. Run H7-H9: 7 + 8 + 0 = 15.")
    assert flaws(page) == []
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
    assert flaws(page) == []


def test_a_zoomed_board_keeps_the_letters_and_numbers_of_its_squares_in_sight(table, visit):
    page = visit(table.url)
    square(page, "L12").tap()
    expect(square(page, "A1")).not_to_be_in_viewport()
    for label, axis in (("L", "x"), ("12", "y")):
        expect(coordinate := page.locator(f"[data-label='{label}']")).to_be_in_viewport(ratio=0.9)
        assert middle(coordinate)[axis] == pytest.approx(middle(square(page, "L12"))[axis], abs=3)


def test_a_play_is_made_by_keyboard_alone(table, visit):
    page = visit(table.url, DESKTOP)
    square(page, "H8").focus()
    for key in ("ArrowLeft", "Enter", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(tile(page, "2S")).to_be_focused()
    for key in ("Tab", "Enter") * 3:
        page.keyboard.press(key)
    page.get_by_role("button", name="Play them +24").press("Enter")
    expect(page.locator("#spoken")).to_contain_text("Ola places 7H 8H 9H for 24 points")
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
