"""Real nodes, real pages, and games played to a valid transcript."""

import json
import re
import socket

import pytest

from cli.model.recording import read_recording
from cli.web.assets import assets
from engine.contract import HandEvent
from engine.spicy.events import Played
from p2p.judge.verify import Verdict
from p2p.storage.home import Home
from tests.cli.running import LOCAL, read_until
from tests.cli.web.browser.browsers import DESKTOP, expect
from tests.cli.web.browser.firefox import firefox_page
from tests.cli.web.browser.players import act_in_ginny_o, act_in_spicy, hand, play_out, press, sit_down, states, tap

pytestmark = pytest.mark.slow
SPICY_CARD = r"\b(\d+|wild)[- ](chili|wasabi|pepper|number|spice)\b"
TILE = r"\b(10|[2-9AJQK])([SHDC])\b"
BOARD = "R...R\n.....\n..*..\n.....\nR...R\n"


def finished_game(home):
    """With `open-hands`, it has every seat's cards."""
    (path,) = (home / "games").glob("*.nodealer")
    game = read_recording(Home(home), path)
    assert game.result.report.verdict is Verdict.VALID and game.result.report.finished
    return game.table


def check_all_received(page, name, game, pattern, sayable):
    """No message names a card, unless its viewer has held it, or anyone could know or say it by then."""

    def cards_in(thing):
        return set(re.findall(pattern, str(thing)))

    def leaks(received):
        step = 0
        for message in map(json.loads, received[1:]):
            if message["type"] == "words":
                assert message == json.loads(received[0])  # as before any card was dealt
                continue
            table = message.get("table")
            step = table["step"] if table else -1 if message.get("screen") == "result" else step
            if table and table["data"]:
                table["data"].pop("verdict", None)  # a joker's possible faces, and the viewer's own tiles
            yield from cards_in(re.sub(r"joker=\w+", "", json.dumps(message, ensure_ascii=False))) - known[step]

    seat, known = game.names.index(name), [set()]
    for moment in game.moments:
        event = moment.event
        public = event if not isinstance(event, HandEvent) else getattr(event, "declared", "")
        known.append(known[-1] | cards_in((str(public), moment.hands[seat], sayable(moment.state))))
    assert list(leaks(page.received)) == []

    # Had the first table come with everyone's cards, that would have been found.
    first = next(state for state in states(page) if state["table"] and state["table"]["data"])
    planted = json.dumps(first | {"subtitle": str(game.moments[first["table"]["step"] - 1].hands)})
    assert len(set(leaks([page.received[0], planted]))) > 3
    names = {url.rpartition("/static/")[2] if "/static/" in url else "index.html" for url in page.fetched}
    assert names <= assets().keys()


def test_two_phones_a_terminal_and_a_bot_play_spicy_through_a_reload_and_a_lost_connection(
    launch, visit, terminal, tmp_path
):
    lender = visit(
        read_until(launch("lender", "web", "--no-open", "--json", "--bind", "127.0.0.1"), "web")["url"], DESKTOP
    )
    press(lender, "host")
    lender.get_by_role("button", name="I only watch").click()
    lender.get_by_text("Table options").click()
    lender.locator("[name=options]").fill("worlds-end=5 open-hands=yes window=1")
    press(lender, "open", "invite", "bot", "bot:easy")
    address = "http://" + lender.locator(".qr ~ .code").inner_text()
    ola = terminal("join", lender.get_by_text("nodealer join").inner_text().split()[2], "--auto", "easy", "--stay")
    jan, eve = (sit_down(visit(address), name) for name in ("Jan", "Eve"))
    expect(lender.locator(".rows").first).to_contain_text("Ola")
    press(lender, "member:Jan", "first", "start")

    dealt = hand(jan), hand(eve)
    assert [len(each) for each in dealt] == [6, 6]
    jan.reload()
    eve.context.set_offline(True)
    expect(eve.get_by_role("status")).to_have_text("No connection. Trying again…")
    eve.context.set_offline(False)
    expect(eve.get_by_role("status")).to_be_empty()
    assert (hand(jan), hand(eve)) == dealt
    expect(lender.locator(".seat")).to_have_count(4)
    assert lender.locator("[data-card]").count() == 0

    play_out([jan, eve], act_in_spicy)
    ola.see("Verified: every")
    game = finished_game(tmp_path / b"Ola".hex())
    first = next(moment.event for moment in game.moments if isinstance(moment.event, Played))
    assert game.names[first.seat] == "Jan" and first.cards[0] in dealt[0]
    for page, name in ((jan, "Jan"), (eve, "Eve")):
        check_all_received(page, name, game, SPICY_CARD, lambda state: list(map(str, state.declarations())))


def test_two_phones_a_terminal_and_a_bot_play_ginny_o_though_the_lender_is_killed(visit, terminal, tmp_path):
    (board := tmp_path / "board.txt").write_text(BOARD, "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = (f"board={board}", "jokers=6", "stall-rounds=1", "window=0", "first=Jan", "open-hands=yes")
    table = ("--players", 4, "--bots", 1, "--level", "easy", *(part for each in options for part in ("--set", each)))
    ola = terminal("host", "ginny-o", *table, "--phones", port, "--auto", "easy", "--stay", size=(120, 40))
    address = "http://" + ola.see(rf"127\.0\.0\.1:{port}/\w+")[0]
    jan, eve = (sit_down(visit(address), name) for name in ("Jan", "Eve"))

    jan.locator("[data-move=draw]").tap()
    expect(jan.locator("[data-card]")).to_have_count(8)
    racks = hand(jan), hand(eve)
    ola.process.kill()
    for page in (jan, eve):
        expect(page.get_by_role("status")).to_have_text("No connection. Trying again…")
    ola = terminal("resume", "--auto", "easy", "--stay", size=(120, 40))
    for page in (jan, eve):
        expect(page.get_by_role("status")).to_be_empty()
    expect(jan.locator("[data-move=discard]")).to_be_visible()
    assert (hand(jan), hand(eve)) == racks

    play_out([jan, eve], act_in_ginny_o)
    ola.see("Verified: every")
    game = finished_game(tmp_path / b"Ola".hex())
    for page, name in ((jan, "Jan"), (eve, "Eve")):
        check_all_received(page, name, game, TILE, lambda state: "The prompt's examples: 7S 7H 7D 4C 5C 6C")


@pytest.mark.usefixtures("playwright")  # which skips where the tools for browsers are not installed
def test_a_game_finishes_in_firefox(launch, tmp_path):
    table = ("--players", 3, "--bots", 1, "--set", "worlds-end=3", "--set", "window=1", "--set", "first=Jan")
    with firefox_page(tmp_path / "profile") as page:
        ola = launch("Ola", "host", "spicy", *table, "--json", "--auto", "--phones", "0", "--name", "Ola", *LOCAL)
        page.goto(read_until(ola, "phones")["url"])
        play_out([page], lambda page: act_as_guest(page, "Jan") or act_in_spicy(page))
        assert "Verified: every" in page.evaluate("() => document.body.innerText")
    game = finished_game(tmp_path / "Ola")
    assert any(isinstance(moment.event, Played) and game.names[moment.event.seat] == "Jan" for moment in game.moments)
    assert page.faults == []


def act_as_guest(page, name):
    page.evaluate("name => document.querySelector('[name=name]')?.setRangeText(name, 0, 99)", name)
    return tap(page, "[data-act=join]")
