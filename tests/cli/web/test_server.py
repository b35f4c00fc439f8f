"""The guards that every request passes."""

import json
import socket
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from aiohttp import WSServerHandshakeError

from cli.web import limits
from cli.web.blocks import Sheet
from cli.web.own.menu import HomeScreen
from tests.cli.web.pages import PATIENCE, WebPage, fetch, origin_of


def dial(url, source="127.0.0.1"):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), PATIENCE, (source, 0))


def is_answered(connection):
    try:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        return connection.recv(4) == b"HTTP"
    except OSError:
        return False


def test_the_owners_page_is_on_loopback_and_its_token_is_new_each_time(hosting):
    first, second = (urlsplit(site.url) for site in (hosting.site, hosting.start("Jan")))
    assert first.hostname == "127.0.0.1"
    assert first.path != second.path and len(first.path.strip("/")) >= 22
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", first.port), 1).close()


@pytest.mark.parametrize("path", ["/", "/index.html", "/" + "A" * 22 + "/", "/%C5%BC%FF/", "//", "/socket"])
def test_no_page_and_no_socket_opens_without_the_token(hosting, path):
    response = fetch(origin_of(hosting.site.url) + path)
    assert response.status == 403 and "<script" not in response.text
    with pytest.raises(WSServerHandshakeError, match="403"):
        WebPage(origin_of(hosting.site.url) + path.rstrip("/") + "/")


def test_an_address_that_has_lost_its_last_slash_still_leads_to_the_page(hosting):
    assert fetch(hosting.site.url[:-1]).headers["Location"] == urlsplit(hosting.site.url).path


@pytest.mark.parametrize("host", ["evil.example", "127.0.0.1.evil.example:80", "127.0.0.2", "a@127.0.0.1", "[", ""])
def test_a_request_for_another_host_is_refused(hosting, host):
    assert fetch(hosting.site.url, Host=host).status in (400, 403)
    assert fetch(hosting.site.url, Host="localhost:1234").status == 200


@pytest.mark.parametrize(
    "origin", ["http://127.0.0.2:{port}", "http://127.0.0.1:1", "https://127.0.0.1:{port}", "null"]
)
def test_another_origin_gets_no_socket_even_with_the_token(hosting, origin):
    origin = origin.format(port=urlsplit(hosting.site.url).port)
    with pytest.raises(WSServerHandshakeError, match="403"):
        WebPage(hosting.site.url, origin=origin)
    assert fetch(hosting.site.url, Origin=origin).status == 403


def test_a_socket_and_a_file_must_name_their_origin(hosting):
    assert fetch(hosting.site.url + "socket").status == 403
    assert fetch(hosting.site.url + "transcript", "POST", b"x").status == 403


def test_every_answer_has_a_strict_content_policy_and_sets_no_cookie(hosting):
    for url in (hosting.site.url, origin_of(hosting.site.url) + "/", origin_of(hosting.site.url) + "/static/main.js"):
        headers = fetch(url).headers
        policy = headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "*" not in policy
        assert headers["X-Content-Type-Options"] == "nosniff" and "Set-Cookie" not in headers


@pytest.mark.parametrize("name", ["../server.py", "..%2fserver.py", "%2e%2e/words.py", "/etc/passwd", "types.d.ts"])
def test_only_the_pages_own_files_are_served(hosting, name):
    assert fetch(f"{origin_of(hosting.site.url)}/static/{name}").status == 403


def test_a_file_that_the_browser_has_is_not_sent_again(hosting):
    url = origin_of(hosting.site.url) + "/static/main.js"
    assert fetch(url, If_None_Match=fetch(url).headers["ETag"]).status == 304


def test_one_address_cannot_take_every_connection(hosting, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_FROM_ONE_ADDRESS", 3)
    monkeypatch.setattr(limits, "CONNECTIONS", 5)
    with ExitStack() as stack:
        first = [is_answered(stack.enter_context(dial(hosting.site.url))) for _ in range(4)]
        assert first == [True, True, True, False]
        try:
            second = [is_answered(stack.enter_context(dial(hosting.site.url, "127.0.0.2"))) for _ in range(3)]
        except OSError:
            pytest.skip("this system has one loopback address")
        assert second == [True, True, False]


def test_a_connection_that_says_nothing_is_closed_but_a_pages_socket_is_not(hosting, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.5)
    page = WebPage(hosting.site.url)
    with dial(hosting.site.url) as silent, pytest.raises(OSError) as closed:
        if not silent.recv(1):
            raise ConnectionError
    assert not isinstance(closed.value, TimeoutError)
    assert page.press("rules").expect("rules")


def test_a_flood_of_requests_is_refused(hosting, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_A_SECOND", 1)
    statuses = [fetch(hosting.site.url).status for _ in range(30)]
    assert statuses[:5] == [200] * 5 and 429 in statuses


@pytest.mark.parametrize(
    "text",
    [
        "nonsense",
        "[" * 5000,
        '{"type": "act", "act": 7}',
        json.dumps({"type": "draft", "value": "x" * 17_000}),
    ],
    ids=["no JSON", "unclosed", "wrong type", "too large"],
)
def test_a_message_that_no_page_sends_closes_only_its_socket(hosting, text):
    page, other = WebPage(hosting.site.url), WebPage(hosting.site.url)
    page.send_text(text)
    assert page.wait_closed() != 4000
    assert other.press("rules").expect("rules")


@pytest.mark.slow
def test_a_draft_nested_as_deep_as_its_size_allows_harms_no_other_page(hosting):
    """Whether it can be read at all depends on the version of Python."""
    owner, guest = hosting.deal("Jan")
    guest.send_text('{"type": "draft", "value": ' + "[" * 8000 + "]" * 8000 + "}")
    guest.settle()
    assert guest.close_code != 4000 and owner.press("rules").expect("rules")


def test_a_flood_of_messages_closes_the_socket(hosting, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 2)
    page = WebPage(hosting.site.url)
    for _ in range(40):
        page.send(type="ping")
    assert page.wait_closed() != 4000


def test_a_page_that_does_not_answer_a_ping_is_dropped(hosting, monkeypatch):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 0.3)
    awake, asleep = WebPage(hosting.site.url), WebPage(hosting.site.url, answers_pings=False)
    assert asleep.wait_closed() != 4000
    assert awake.press("rules").expect("rules")


def test_a_page_that_stops_reading_is_dropped_and_holds_nobody_up(hosting, monkeypatch):
    monkeypatch.setattr(limits, "STALLED_SECONDS", 1)
    stalled = WebPage(hosting.site.url)
    stalled.expect("menu")
    other = WebPage(hosting.site.url).press("rules")
    stalled.stop_reading()
    monkeypatch.setattr(HomeScreen, "draw", lambda self: Sheet("menu", "x" * 2**20))
    until = time.monotonic() + PATIENCE
    while len(hosting.site.tabs) > 1 and time.monotonic() < until:
        hosting.loop.call(hosting.site.refresh)
        assert other.settle()["screen"] == "rules"
        time.sleep(0.08)
    assert len(hosting.site.tabs) == 1 and other.close_code is None
    stalled.read_again()


def test_the_oldest_tab_makes_way_for_one_too_many(hosting, monkeypatch):
    monkeypatch.setattr(hosting.site, "most_tabs", 2)
    pages = [WebPage(hosting.site.url).press("rules") for _ in range(3)]
    assert pages[0].wait_closed() == 4000 and pages[0].expect_text("too many tabs")
    assert pages[1].press("back").expect("menu")
