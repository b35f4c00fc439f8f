"""Every screen of an evening, as axe-core finds it, and the guards that only a browser can show."""

import re
from urllib.parse import urlsplit

import pytest

from tests.cli.running import SHORT_SPICY, finish, read_until
from tests.cli.web.browser.browsers import DESKTOP, TELEVISION, expect, flaws
from tests.cli.web.browser.players import press, reach, sit_down

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def url(launch):
    return read_until(launch("Ola", "web", "--no-open", "--json", "--bind", "127.0.0.1", "--name", "Ola"), "web")["url"]


def check(screen, *pages):
    for page in pages:
        if screen:
            reach(page, screen)
        assert flaws(page) == [], screen


def go_back(page):
    page.locator("header button").first.click()


def invite(lender):
    """Opens a short game's table, and gives the short address."""
    press(lender, "host")
    lender.locator("summary").click()
    lender.locator("[name=options]").fill("worlds-end=2 window=1 first=Ola")
    press(lender, "open", "invite")
    return "http://" + lender.locator(".qr ~ .code").inner_text()


def test_axe_finds_nothing_serious_on_any_screen_of_an_evening(url, visit):
    """The desktop is light and in English, and the phones are dark and in Polish."""
    polish = {"locale": "pl", "color_scheme": "dark"}
    lender, small = visit(url, DESKTOP), visit(url, **polish)
    check("menu", lender, small)
    for act, screen in (("play", "new"), ("join", "join"), ("rules", "rules")):
        for page in (lender, small):
            press(page, act)
            check(screen, page)
            go_back(page)
    small.context.close()

    address = invite(lender)
    guest = visit(address.rpartition("/")[0], **polish)
    check(None, guest)  # it asks for the short code
    guest.goto(address)
    check("welcome", guest)
    sit_down(guest, "Jan")
    check("lobby", lender, guest)
    press(lender, "phones")
    check("phones", lender)
    television = visit(lender.locator(".code").last.inner_text(), TELEVISION)
    check("lobby", television)
    go_back(lender)
    press(lender, "start")
    lender.locator(".yours").wait_for()
    check("table", lender, guest, television)
    guest.get_by_role("button", name="Rozmowa").tap()
    check("table", guest)
    guest.keyboard.press("Escape")
    expect(guest.get_by_role("button", name="Rozmowa")).to_be_focused()
    for page in (guest, lender):
        press(page, "…", "leave")
        page.locator("[data-act='leave:room']").wait_for()
        check("table", page)
        page.keyboard.press("Escape")
        press(page, "…")
        check("table", page)
        press(page, "away")
    check("result", lender, guest, television)
    press(guest, "replay")
    check("replay", guest)


def test_axe_finds_nothing_serious_after_a_game_and_its_exported_page_needs_no_server(url, visit, launch, tmp_path):
    assert finish(launch("Ola", "host", *SHORT_SPICY, "--players", 2, "--auto", "--json")).status == 0
    lender, guest = visit(url, DESKTOP), visit(None, color_scheme="dark")
    for act in ("past", "stats"):
        press(lender, act)
        check(act, lender)
        go_back(lender)
    (transcript,) = (tmp_path / "Ola" / "games").glob("*.nodealer")
    lender.locator("[type=file]").set_input_files(transcript)
    check("verdict", lender)
    expect(lender.locator(".text.good")).to_contain_text("✓")

    assert finish(launch("Ola", "replay", transcript, "--html", tmp_path / "game.html")).status == 0
    guest.goto((tmp_path / "game.html").as_uri())
    guest.get_by_role("button", name="Step forward").tap()
    expect(guest.locator(".table")).to_have_attribute("data-step", "2")
    expect(guest.locator(".chart polyline").first).to_be_attached()
    check(None, guest)
    assert not [each for each in guest.fetched if each.startswith("http")]


def test_a_guest_gets_one_seat_and_nothing_else(url, visit):
    lender = visit(url, DESKTOP)
    address = invite(lender)
    # Under this spelling of loopback the page is no secure context, just as on a phone.
    guest = visit(address.replace("127.0.0.1", "[::ffff:127.0.0.1]"))
    assert guest.evaluate("isSecureContext") is False
    invitation = guest.url
    reach(guest, "welcome")
    sizes = "performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)"
    assert 0 < guest.evaluate(sizes) + sum(map(len, guest.received)) < 200_000
    sit_down(guest, "<b>Jan</b>")
    assert guest.url != invitation

    guest.get_by_role("button", name="Chat").tap()
    guest.get_by_role("textbox").fill(MARKUP)
    guest.keyboard.press("Enter")
    expect(lender.locator(".line-chat")).to_have_text(f"<b>Jan</b>: “{MARKUP}”")
    expect(guest.get_by_role("textbox")).to_be_empty()
    assert lender.locator("img, .line-chat b").count() == 0

    seat = guest.url
    guest.goto(invitation)
    expect(guest.locator(".lead")).to_have_text("Welcome back, <b>Jan</b>.")
    guest.goto(seat)
    press(lender, "phones", "renew", "remove:<b>Jan</b>", "remove")
    check("gone", guest)
    for stale in (invitation, seat):
        assert guest.goto(stale).status == 403


def test_a_page_whose_token_has_stopped_working_says_so(launch, visit):
    command = ("web", "--no-open", "--json", "--bind", "127.0.0.1")
    page = visit(read_until(server := launch("Ola", *command), "web")["url"])
    reach(page, "menu")
    server.kill()
    server.wait()
    launch("Ola", *command, "--port", urlsplit(page.url).port)
    expect(page.get_by_role("heading")).to_have_text("This page needs its token")


def test_the_page_runs_no_foreign_script_and_no_other_page_reaches_it(url, visit):
    page = visit(None, DESKTOP)
    knock = """url => new Promise((answer) => Object.assign(new WebSocket(url), {
        onopen: () => answer("let in"), onerror: () => answer("refused") }))"""
    socket = url.replace("http", "ws") + "socket"
    page.goto(re.sub(r"/[^/]+/$", "/wrong/", url))
    expect(page.get_by_role("heading")).to_have_text("This page needs its token")
    page.goto(url)
    assert page.evaluate(knock, socket) == "let in"

    other = page.context.new_page()
    other.route("**/elsewhere", lambda route: route.fulfill(body="", content_type="text/html"))
    other.goto(re.sub(r"127.0.0.1(:\d+).*", r"localhost\1/elsewhere", url))
    assert other.evaluate(knock, socket) == "refused"
    other.goto(url)
    other.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert other.evaluate("window.ran") is None
