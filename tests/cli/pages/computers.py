"""Players' computers in this process: with real nodes on loopback, or with a node that a test stages."""

import re
from types import SimpleNamespace

from cli.pages.guests import GuestPlaces
from cli.pages.menu import MenuPage
from cli.pages.owner import Owner
from cli.pages.window import Browser, Terminal
from cli.phones.control import PhoneConfig
from cli.phones.loop import ServerLoop
from cli.settings import Settings
from p2p.config import Control, NodeConfig
from p2p.storage.home import Home
from tests.cli.pages.visitors import Visitor

SHORT = "worlds-end=1 window=0"  # Spicy that ends with the first pass
TERMINAL = Terminal(lambda game: {"K": "a key"})


class Computer:
    """Its owner's pages, from the menu on."""

    def __init__(self, loop, folder, name, port=0, *, name_is_given=False):
        self.loop, self.home = loop, Home(folder)
        config = NodeConfig(self.home, name, Control.PERSON, "127.0.0.1", port, name_is_given=name_is_given, stay=True)
        phones = PhoneConfig(self._serve, bind="127.0.0.1", port=0)
        self.owner = Owner(loop, config, Settings(self.home), phones, MenuPage)
        self.guest_places = None
        self.sent = []  # to a staged node

    def visit(self, device=TERMINAL, language="en"):
        return Visitor(self.loop, self.owner, device, language)

    def phone(self, name):
        """A guest who has taken up the invitation."""
        return Visitor(self.loop, self.guest_places.typed, Browser(name)).press("join", name=name)

    def stage(self, *notices):
        """Enters a room whose node tells only what it is given, and does nothing that it is asked."""

        def open_node(tell):
            self._tell = tell
            return SimpleNamespace(config=self.owner.config, send=self.sent.append, wait=lambda: None)

        self.loop.call(lambda: self.owner.enter(open_node))
        return self.tell(*notices)

    def tell(self, *notices):
        for notice in notices:
            self._tell(notice)
        self.loop.call(lambda: None)  # they have been taken by now
        return self

    def stop(self):
        self.loop.call(self.owner.stop)
        for stay in self.owner.stays:
            stay.viewer.node.wait()
            stay.phones.wait()

    def _serve(self, loop, listener, lender):
        async def close():
            listener.close()

        self.guest_places = GuestPlaces(loop, lender)
        return SimpleNamespace(close=close)


class Computers:
    def __init__(self, folder):
        self.loop, self._folder, self._started = ServerLoop(), folder, []

    def start(self, name="Ola", home=None, **more):
        self._started.append(Computer(self.loop, self._folder / (home or name), name, **more))
        return self._started[-1]

    def staged(self, *notices):
        """Ola's computer in a staged room, and her window."""
        computer = self.start()
        visitor = computer.visit()
        return computer.stage(*notices), visitor

    def against_a_bot(self, options=SHORT, **more):
        ola = self.start(**more).visit().press("play").press("bots", "1").press("level", "easy").press("first", "me")
        return ola.press("open", options=options)

    def host(self, options=SHORT, **choices):
        ola = self.start().visit().press("host")
        for name, value in choices.items():
            ola.press(name, value)
        ola.press("open", options=f"first=Ola {options}").expect("lobby")
        return ola

    def join(self, host, name="Jan", how="join", **more):
        guest = self.start(name, **more).visit().press("join").press(how, address=join_line(host))
        guest.expect(lambda sheet: sheet.page in ("lobby", "table"))
        return guest

    def close(self):
        for computer in self._started:
            computer.stop()
        self.loop.close()


def join_line(host):
    return re.search(r"nodealer join .*", host.see("nodealer join").text)[0]
