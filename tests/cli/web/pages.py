"""A page without a browser, which keeps all that it was sent. Its Noise is `noiseprotocol`'s, and not our own."""

import json
import socket
import ssl
import time
from contextlib import closing, suppress
from hashlib import sha256
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from secrets import token_hex
from threading import Condition, Event, RLock, Thread, Timer
from urllib.parse import urlsplit

from noise.connection import NoiseConnection

PATIENCE = 60  # seconds; only a hang takes this long
_TAPS_AGAIN_AFTER = 2  # seconds
DISMISSED, LOST = "dismissed", "lost"  # a browser calls again only after the second


class Refused(Exception):
    """The server has answered with this status."""


def wait_until(test):
    deadline = time.monotonic() + PATIENCE
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def origin_of(url):
    return "{}://{}".format(*urlsplit(url))


def token_of(url):
    return urlsplit(url).fragment


def connect(url):
    if url.startswith("http:"):
        return HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return HTTPSConnection(urlsplit(url).netloc, timeout=PATIENCE, context=context)


def fetch(url, method="GET", body=None, **headers):
    """The response, with its `.content` and `.text`. It follows no redirect, and sends no fragment."""
    with closing(connect(url)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, url.removeprefix(origin_of(url)).partition("#")[0], body, headers)
        response = connection.getresponse()
        response.content = response.read()
        response.text = response.content.decode(errors="replace")
        return response


def begin_handshake(secret):
    noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
    noise.set_as_initiator()
    noise.set_psks(sha256(secret.encode()).digest())
    noise.set_prologue(b"nodealer pages 1")
    noise.start_handshake()
    return noise, bytes(noise.write_message())


class Channel:
    """A handshake, and the messages that follow it. The secret is the address's token, or else its six letters."""

    def __init__(self, url, **headers):
        parts = urlsplit(url)
        noise, self.first_message = begin_handshake(parts.fragment or parts.path[1:])
        response = fetch(url, "POST", self.first_message, **headers)
        if response.status != 200:
            raise Refused(response.status)
        self.greeting = json.loads(noise.read_message(response.content))
        self.url = f"{origin_of(url)}/channel/{self.greeting['session']}"
        self._sending = noise.noise_protocol.cipher_state_encrypt
        self._receiving = noise.noise_protocol.cipher_state_decrypt
        self._sealing = RLock()

    def seal(self, text):
        with self._sealing:
            return self._sending.n.to_bytes(8, "little") + self._sending.encrypt_with_ad(b"", text.encode())

    def open(self, message):
        assert int.from_bytes(message[:8], "little") == self._receiving.n
        return self._receiving.decrypt_with_ad(b"", message[8:]).decode()

    def exchange(self, text, connection, sent=lambda: None):
        connection.request("POST", urlsplit(self.url).path, self.seal(text))
        sent()
        response = connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise Refused(response.status)
        return answer and self.open(answer)

    def ask(self, **message):
        with closing(connect(self.url)) as connection:
            return json.loads(self.exchange(json.dumps(message), connection) or "null")


def within(thing):
    """Every object inside some JSON."""
    if isinstance(thing, dict):
        yield thing
    for part in thing.values() if isinstance(thing, dict) else thing if isinstance(thing, list) else ():
        yield from within(part)


def acts(state):
    offered = within(state["dialog"] or state)
    return {each["act"] for each in offered if "act" in each and each.get("enabled", True)}


def shown(state):
    return json.dumps(state, ensure_ascii=False)


def harmless_move(state):
    table = state["table"]
    moves = [move["value"] for move in table["data"]["moves"]] if table and table["data"] else []
    return next((move for move in moves if move in ("pass", "wait")), None)


class WebPage:
    """`states` are the sheets that it was sent, and `received` is the text of all the news, with its padding."""

    def __init__(self, url, lang="en", guest=None, tab=None):
        self.url, self.tab, self.token, self.ending = url, tab or token_hex(8), None, None
        self.received, self.states, self.times = [], [], []
        self.channel = Channel(url)
        self._polling, self._sending = connect(url), connect(url)
        self._news, self._one_at_a_time = Condition(), RLock()
        self._choose, self._answered, self._poll_is_out = None, None, Event()
        self._is_held, self._is_polling, self._sent_at = False, True, 0
        hello = {"type": "hello", "lang": lang, "guest": guest, "tab": self.tab}
        Thread(target=self._poll, args=(hello,), daemon=True).start()
        with self._news:
            assert self._news.wait_for(lambda: self.states or self.ending, PATIENCE)

    def _poll(self, message):
        ending = LOST
        with closing(self._polling), suppress(OSError, HTTPException, Refused):
            while not self._take(self.channel.exchange(json.dumps(message), self._polling, self._poll_is_out.set)):
                self._answer()
                with self._news:
                    self._news.wait_for(lambda: not self._is_held)
                    message, self._is_polling = {"type": "poll"}, True
            ending = DISMISSED
        with self._one_at_a_time, self._news:
            self._sending.close()
            self.ending = ending
            self._news.notify_all()

    def _take(self, text):
        """Returns whether that was the last news."""
        now, news = time.perf_counter(), json.loads(text)
        self._poll_is_out.clear()
        with self._news:
            self.received.append(text)
            if news["sheet"]:
                self.states.append(news["sheet"])
                self.times.append(now)
            if news["token"]:
                self.token, self.url = news["token"], f"{origin_of(self.url)}/#{news['token']}"
            self._is_polling = False
            self._news.notify_all()
        return news["is_last"]

    def _answer(self):
        """Once for each step and each complaint, since the server draws again after a refusal."""
        with self._one_at_a_time:
            if self._choose and (move := self._choose(state := self.state)):
                table = state["table"]
                if self._answered != (occasion := (table["step"], move, state["toast"])):
                    self._answered = occasion
                    time.sleep(0.1 if state["toast"] else 0)
                    self.send(type="move", value=move, subject=table["choice"]["subject"])
                    later = Timer(_TAPS_AGAIN_AFTER, self._tap_again, [occasion])
                    later.daemon = True
                    later.start()

    def _tap_again(self, occasion):
        """A move that repeats the one before can be taken for half of a double tap, and ignored with no complaint."""
        with self._one_at_a_time:
            if self._answered is occasion and not self.ending:
                self._answered = None
                self._answer()

    @property
    def state(self):
        return self.states[-1]

    @property
    def hand(self):
        state = self.expect(lambda state: state["table"] and (state["table"]["data"] or {}).get("hand"))
        return state["table"]["data"]["hand"]

    def play(self, choose=harmless_move):
        self._choose = choose
        self._answer()
        return self

    def send(self, **message):
        return self.send_text(json.dumps(message))

    def send_text(self, text):
        """Returns whether the server has taken it."""
        with self._one_at_a_time:
            if time.monotonic() > self._sent_at + 5:  # the server may have closed an idle connection
                self._sending.close()
            self._sent_at = time.monotonic()
            try:
                return not self.channel.exchange(text, self._sending)
            except (OSError, HTTPException, Refused):
                self._sending.close()
                return False

    def settle(self):
        """Waits for a sheet that was drawn after all that has been sent. Any press has one drawn."""
        self._is_held = True
        self.send(type="act", act="")
        with self._news:
            assert self._news.wait_for(lambda: self.ending or not self._is_polling, PATIENCE)
        self.send(type="act", act="")
        with self._news:
            count, self._is_held = len(self.received), False
            self._news.notify_all()
            assert self._news.wait_for(lambda: self.ending or len(self.received) > count, PATIENCE)
        return self.state

    def press(self, act, value=None, **fields):
        self.expect(lambda state: act in acts(state))
        self.send(type="act", act=act, value=value, fields=fields)
        self.settle()
        return self

    def expect(self, wanted):
        """Waits until it shows that kind of page, or passes that test."""
        test = wanted if callable(wanted) else lambda state: state["page"] == wanted
        with self._news:
            self._news.wait_for(lambda: (self.states and test(self.state)) or self.ending, PATIENCE)
            assert self.states and test(self.state), f"ended: {self.ending}, showing: {shown(self.states[-1:])}"
            return self.state

    def expect_text(self, text):
        return self.expect(lambda state: text in shown(state))

    def wait_closed(self):
        with self._news:
            assert self._news.wait_for(lambda: self.ending, PATIENCE)
        return self.ending

    def close(self):
        """Hangs up on a waiting poll, as a tab that is closed does."""
        self.settle()
        while not self.ending:
            count = len(self.received)
            if self._poll_is_out.wait(0.05):
                for _ in range(2):  # by the second answer, the server has taken up the poll that came before both
                    fetch(f"{origin_of(self.url)}/static/base.css", "HEAD")
                if self._poll_is_out.is_set() and len(self.received) == count:
                    break
        with suppress(OSError, AttributeError):
            self._polling.sock.shutdown(socket.SHUT_RDWR)
        self.wait_closed()


def sit_down(invitation, name, **how):
    page = WebPage(invitation, **how).press("join", name=name)
    page.expect(lambda state: state["page"] in ("lobby", "table"))
    return page
