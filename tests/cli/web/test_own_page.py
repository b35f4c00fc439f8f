"""What the owner can do in the browser."""

import re
import tempfile

import pytest

from cli.text.options import dials
from cli.web import server
from engine.games import GAMES, NAMES
from tests.cli.web.hosting import SHORT
from tests.cli.web.pages import WebPage, acts, fetch, origin_of, shown, within


def drop(page, content, name="game.nodealer"):
    url = f"{page.url}{page.expect(lambda state: state['upload'])['upload']}&name={name}"
    return fetch(url, "POST", content, Origin=origin_of(page.url)).status


def against_a_bot(hosting):
    page = WebPage(hosting.site.url).press("play").press("bots", "1").press("level", "easy").press("first", "me")
    page.press("open", options=SHORT).expect(lambda state: state["table"] and state["table"]["yours"])
    return page


def test_each_tab_has_its_own_language(hosting):
    polish, english = WebPage(hosting.site.url, lang="pl-PL"), WebPage(hosting.site.url, lang="ja")
    assert polish.expect_text("Dawne gry") and english.expect_text("Past games")
    assert english.press("pl").expect_text("Dawne gry")


def test_a_page_can_ask_only_for_what_its_screen_offers(hosting):
    page = WebPage(hosting.site.url).press("rules")
    page.send(type="act", act="play")
    page.send(type="act", act="game", value="../nonsense")
    assert (page.settle()["screen"], page.state["subtitle"], page.state["toast"]) == ("rules", "Spicy", None)


@pytest.mark.parametrize("game", NAMES)
def test_every_preset_of_every_option_can_be_chosen(hosting, game, monkeypatch):
    monkeypatch.setattr(server.limits, "MESSAGES_A_SECOND", 10**4)
    page = WebPage(hosting.site.url).press("host").press("game", game)
    for place, dial in enumerate(dials(GAMES[game])):
        for preset in dial.presets:
            page.press(act := f"option:{place}:{dial.option}", preset)
            chosen = [each["value"] for each in within(page.state) if each.get("act", "").endswith(":" + dial.option)]
            assert preset in chosen and not page.state["toast"]
        page.press(act, next(iter(dial.presets)))


def test_a_wrong_option_is_explained_and_the_form_stays(hosting):
    page = WebPage(hosting.site.url).press("play").press("open", options="window=soon")
    assert page.state["screen"] == "new" and "window" in page.state["toast"]["text"]


@pytest.mark.slow
def test_a_game_against_a_bot_has_a_hint_survives_a_stop_and_is_then_replayed_and_counted(hosting):
    page = against_a_bot(hosting)
    hand = page.hand
    assert page.press("hint").expect(lambda state: state["table"]["data"]["hint"])["table"]["hint"]
    page.press("leave").press("leave:stop").press("resume")
    assert page.hand == hand
    page.play().expect_text("Verified: every signature")
    page.press("leave").press("leave:room").press("past")
    page.press(next(act for act in acts(page.state) if act.startswith("replay:"))).press("next")
    assert page.state["table"]["step"] == 2
    assert page.press("step", 10**6).expect_text("Verified: every signature")
    assert page.press("back").press("back").press("stats").expect_text("of 1 game")


@pytest.mark.slow
def test_one_browser_joins_and_another_watches_a_third_with_its_code(hosting):
    host = hosting.open_room(invite=None, code="yes")
    line = re.search(r'nodealer join [^"]+', shown(host.state))[0]
    guest, watcher = (WebPage(hosting.start(name).url).press("join") for name in ("Jan", "Ewa"))
    guest.press("join", address=line.split()[2]).expect_text("This table has a code")
    guest.press("close").press("join", code=line).press("ready:True")
    watcher.press("watch", address=line).press("say", chat="<b>hi</b>")
    host.expect_text("Everyone is ready")
    host.press("start")
    assert len(guest.hand) >= 1
    table = watcher.expect(lambda state: state["table"] and state["table"]["data"])["table"]
    assert (table["you"], table["data"]["hand"]) == (None, [])
    assert guest.expect_text("<b>hi</b>")


def test_a_dropped_transcript_is_verified_explained_and_not_kept(hosting, spicy_file, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder := tmp_path / "temporary"))
    folder.mkdir()
    page, whole = WebPage(hosting.site.url), spicy_file.read_bytes()
    assert drop(page, whole) == 204
    assert "✓ Valid" in shown(page.expect("verdict")) and page.state["subtitle"] == "game.nodealer"
    assert page.press("replay").expect("replay")
    for content in (whole[:2000] + bytes([whole[2000] ^ 1]) + whole[2001:], b"", b"a shopping list"):
        drop(page := WebPage(hosting.site.url), content)
        assert "✗ Invalid" in shown(page.expect("verdict")) and "replay" not in acts(page.state)
        assert str(folder) not in shown(page.state)
    assert not list(folder.iterdir())


def test_a_file_that_is_too_large_is_refused_before_it_is_read(hosting):
    page = WebPage(hosting.site.url)
    url = page.url + page.expect("menu")["upload"]
    assert fetch(url, "POST", b"", Origin=origin_of(url), Content_Length=str(2**30)).status == 413
    assert page.expect_text("larger than 256 MiB")
