"""The system's own browsers, driven by Playwright, and kept off every network but loopback."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.cli.running import PATIENCE

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = {"viewport": {"width": 640, "height": 360}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
AXE = Path(__file__).parents[4] / "node_modules" / "axe-core" / "axe.min.js"


def missing(what):
    """`.ci/run` installs everything, and it runs on Linux alone."""
    (pytest.fail if os.environ.get("CI") and sys.platform == "linux" else pytest.skip)(f"needs {what}")


def expect(subject):
    from playwright import sync_api  # without it, these tests skip

    return sync_api.expect(subject)


def find(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


def launch_chromium(playwright):
    only_loopback = (
        "MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.?, EXCLUDE localhost, EXCLUDE ::ffff:7f00:1"
    )
    quiet = ["--disable-gpu", "--disable-quic", f"--host-resolver-rules={only_loopback}"]
    return playwright.chromium.launch(executable_path=find("chromium", "google-chrome"), args=quiet)


def open_page(browser, url, device, faults, **more):
    """In a browser of its own, as far as storage goes. Errors of its scripts, and of its policy, go to `faults`."""
    page = browser.new_context(**{"locale": "en", **device, **more}).new_page()
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    page.on("console", lambda line: "violates" in line.text and faults.append(line.text))
    page.received, page.fetched = [], []
    page.on("response", lambda response: response.ok and page.fetched.append(response.url))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: page.received.append(text)))
    if url:
        page.goto(url)
    return page


def flaws(page):
    """What axe-core finds serious or critical, and anything that makes the page scroll sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((AXE.read_text("utf-8") if AXE.exists() else missing("axe-core: run npm install")) + ";0")
    return page.evaluate(
        """async () => {
            const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
            const serious = violations.filter((each) => ["serious", "critical"].includes(each.impact));
            const wide = [...document.querySelectorAll("html, main, .content, .sheet-body")]
                .filter((each) => each.scrollWidth > each.clientWidth + 1);
            return [
                ...serious.flatMap(({ id, nodes }) => nodes.map((at) => `${id}: ${at.html} ${at.failureSummary}`)),
                ...wide.map((each) => `too wide: ${each.tagName} ${each.className}`),
            ];
        }"""
    )
