"""People at their pages. They act only on what is on the screen, by taps or clicks at its coordinates."""

import json
import time

from tests.cli.running import PATIENCE
from tests.cli.web.browser.browsers import expect

_FIND = """selector => {
    const found = document.querySelector(`${selector}:not(:disabled)`);
    found?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const box = found?.getBoundingClientRect();
    return box && [box.x + Math.min(box.width / 2, 15), box.y + box.height / 2, navigator.maxTouchPoints > 0];
}"""


def tap(page, selector):
    """Whether it was there. Like a person's, the tap may come just after the table has moved on."""
    if found := page.evaluate(_FIND, selector):
        x, y, has_touch = found
        (page.touchscreen.tap if has_touch else page.mouse.click)(x, y)
    return bool(found)


def read(page, selector, name):
    """This data attribute of each element that is there now."""
    each = "([selector, name]) => [...document.querySelectorAll(selector)].map((found) => found.dataset[name] ?? '')"
    return page.evaluate(each, [selector, name])


def press(page, *acts):
    """The server's buttons, each as soon as it is there. "…" opens the menu."""
    for act in acts:
        page.locator("header button:last-child" if act == "…" else f"button[data-act='{act}']").last.click()


def go_back(page):
    page.locator("header button").first.click()


def reach(page, screen):
    expect(page.locator(".screen")).to_have_attribute("data-screen", screen)


def sit_down(page, name):
    page.locator("[name=name]").fill(name)
    press(page, "join")
    page.locator("[data-screen=lobby], [data-screen=table]").wait_for()
    return page


def hand(page):
    page.locator("[data-card]").first.wait_for()
    return sorted(read(page, "[data-card]", "card"))


def states(page):
    return [message for message in map(json.loads, page.received) if message["type"] == "state"]


def play_out(pages, act):
    """Until every page shows the result. Only a table that stands still runs out of patience."""
    standing, deadline = None, 0
    while pages := [page for page in pages if not read(page, "[data-screen=result]", "screen")]:
        step = read(pages[0], ".table", "step")
        if step != standing or not deadline:
            standing, deadline = step, time.monotonic() + PATIENCE
        assert time.monotonic() < deadline, [page.evaluate("() => document.body.innerText") for page in pages]
        for page in pages:
            act(page)
        time.sleep(0.1)


def act_in_spicy(page):
    """Lays cards on a low stack, challenges a high one, and lets other players' turns go by."""
    moves = read(page, "[data-move]", "move")
    if "lay" in moves:
        tap(page, "[data-move=lay]")
    elif "pass" in moves:
        is_high = read(page, ".said .chip", "chip") and "challenge number" in moves
        tap(page, "[data-move='challenge number']" if is_high else ".held")
    elif "wait" in moves:
        tap(page, "[data-move=wait]")


def act_in_ginny_o(page):
    """Draws, and follows a hint. If that is a play, it takes the tiles back and lays them by hand."""
    if tap(page, "[data-move=draw]") or not page.locator(".yours").count():
        return
    if not (hint := ((states(page)[-1]["table"] or {}).get("data") or {}).get("hint")):
        tap(page, "[aria-label=Hint]")
    elif not hint["laid"]:
        tap(page, "[data-move^=confirm], [data-move=pass]")
    elif tap(page, "[aria-label='Take back']"):
        for square, tile in hint["laid"].items():
            card, _equals, face = tile.partition("=")
            tap(page, f".rack [data-card='{card}']:not(.laid)")
            tap(page, f"[data-square={square}]")
            if face:
                page.locator(f"[data-face='{face}']").last.tap()
        page.locator("[data-move=place]").tap()
        page.locator(".drafted").first.wait_for(state="detached")
