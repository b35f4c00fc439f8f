"""A page without a browser: it speaks the socket's JSON, and keeps all that it was sent."""

import asyncio
import json
from contextlib import suppress
from functools import cache
from http.client import HTTPConnection
from threading import Condition, Thread
from time import perf_counter
from urllib.parse import urlsplit

import aiohttp

PATIENCE = 60  # seconds; only a hang takes this long
_readers = set()  # a loop keeps no task alive


@cache
def _loop():
    loop = asyncio.SelectorEventLoop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _run(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result(PATIENCE)


def origin_of(url):
    return "{}://{}".format(*urlsplit(url))


def fetch(url, method="GET", body=None, **headers):
    """The response, with its `.text`. It follows no redirect."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=PATIENCE)
    try:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, url.removeprefix(origin_of(url)), body, headers)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        return response
    finally:
        connection.close()


def within(thing):
    """Every object inside some JSON."""
    if isinstance(thing, dict):
        yield thing
    for part in thing.values() if isinstance(thing, dict) else thing if isinstance(thing, list) else ():
        yield from within(part)


def acts(state):
    return {each["act"] for each in within(state) if "act" in each and each.get("enabled", True)}


def shown(state):
    return json.dumps(state, ensure_ascii=False)


def harmless_move(state):
    table = state["table"]
    moves = [move["value"] for move in table["data"]["moves"]] if table and table["data"] else []
    return next((move for move in moves if move in ("pass", "wait")), None)


class WebPage:
    def __init__(self, url, lang="en", guest=None, origin=None, answers_pings=True):
        self.url, self.token, self.close_code = url, None, None
        self.received, self.states, self.times = [], [], []
        self._news, self._pongs, self._choose, self._answered = Condition(), 0, None, None
        _run(self._connect(origin or origin_of(url), answers_pings))
        self.send(type="hello", lang=lang, guest=guest)

    async def _connect(self, origin, answers_pings):
        self._session = aiohttp.ClientSession()
        try:
            self._socket = await self._session.ws_connect(
                self.url + "socket", origin=origin, ssl=False, autoping=answers_pings
            )
        except Exception:
            await self._session.close()
            raise
        _readers.add(reader := asyncio.create_task(self._read()))
        reader.add_done_callback(_readers.discard)

    async def _read(self):
        async for frame in self._socket:
            if frame.type is not aiohttp.WSMsgType.TEXT:
                continue
            with self._news:
                self.received.append(frame.data)
                match json.loads(frame.data):
                    case {"type": "state"} as state:
                        self.states.append(state)
                        self.times.append(perf_counter())
                    case {"type": "seat", "token": token}:
                        self.token, self.url = token, f"{origin_of(self.url)}/{token}/"
                    case {"type": "pong"}:
                        self._pongs += 1
                self._news.notify_all()
            await self._answer()
        await self._session.close()
        with self._news:
            self.close_code = self._socket.close_code or 0
            self._news.notify_all()

    async def _answer(self):
        """Once for each step and each complaint, since the server draws again after a refusal."""
        if self._choose and self.states and (move := self._choose(state := self.state)):
            table = state["table"]
            if self._answered != (occasion := (table["step"], move, state["toast"])):
                self._answered = occasion
                message = {"type": "move", "value": move, "subject": table["choice"]["subject"]}
                with suppress(OSError):
                    await asyncio.sleep(0.1 if state["toast"] else 0)
                    await self._socket.send_json(message)

    @property
    def state(self):
        return self.states[-1]

    @property
    def hand(self):
        return self.expect(lambda state: state["table"] and (state["table"]["data"] or {}).get("hand"))["table"][
            "data"
        ]["hand"]

    def play(self, choose=harmless_move):
        self._choose = choose
        _run(self._answer())
        return self

    def send(self, **message):
        self.send_text(json.dumps(message))

    def send_text(self, text):
        with suppress(OSError):
            _run(self._socket.send_str(text))

    def settle(self):
        """Waits until the server has dealt with all that was sent."""
        for _ in range(2):  # a pong may go out just before the state that was due with it
            pongs = self._pongs
            self.send(type="ping")
            with self._news:
                assert self._news.wait_for(lambda: self._pongs > pongs or self.close_code is not None, PATIENCE)  # noqa: B023
        return self.state

    def press(self, act, value=None, **fields):
        self.expect(lambda state: act in acts(state))
        self.send(type="act", act=act, value=value, fields=fields)
        self.settle()
        return self

    def expect(self, wanted):
        """Waits until the page shows that screen, or passes that test."""
        test = wanted if callable(wanted) else lambda state: state["screen"] == wanted
        with self._news:
            self._news.wait_for(lambda: (self.states and test(self.state)) or self.close_code is not None, PATIENCE)
            assert self.states and test(self.state), f"closed: {self.close_code}, showing: {shown(self.states[-1:])}"
            return self.state

    def expect_text(self, text):
        return self.expect(lambda state: text in shown(state))

    def stop_reading(self):
        _loop().call_soon_threadsafe(self._socket._response.connection.transport.pause_reading)

    def read_again(self):
        _loop().call_soon_threadsafe(self._socket._response.connection.transport.resume_reading)

    def wait_closed(self):
        with self._news:
            assert self._news.wait_for(lambda: self.close_code is not None, PATIENCE)
        return self.close_code

    def close(self):
        _run(self._socket.close())
        _run(self._session.close())


def sit_down(invitation, name, **how):
    page = WebPage(invitation, **how).press("join", name=name)
    page.expect(lambda state: state["screen"] in ("lobby", "table"))
    return page
