"""One open page: its language, its screens, and the actions that it has been offered. There is no I/O here."""

import asyncio
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cli.text.language import LANGUAGES, _, say, speaking
from cli.web import limits
from cli.web.blocks import Act, Action, Block, Button, Meter, Popup, Sheet, Toast, Tone, as_text, button, paragraphs
from cli.web.loop import WebLoop, as_problem
from cli.web.words import words
from engine.text import Problem, Text

T = TypeVar("T")
_LANGUAGE_NAMES = {"en": "English", "pl": "Polski"}  # each in itself, for one who cannot read the other
_toast_ids = count(secrets.randbelow(2**30))  # a page that outlives one server must not mistake the next one's


class _Request(Struct, tag_field="type"):
    pass


class PageHello(_Request, tag="hello"):
    lang: str | None = None
    guest: str | None = None  # the token that this browser was last given


class Pressed(_Request, tag="act"):
    act: str
    value: str | int | float | None = None
    fields: dict[str, str] | None = None


class Moved(_Request, tag="move"):
    value: object
    subject: int | None = None


class Drafted(_Request, tag="draft"):
    value: object = None


class PagePing(_Request, tag="ping"):
    pass


Request = PageHello | Pressed | Moved | Drafted | PagePing


class Screen(ABC):
    """It is drawn whole after every change. Its methods run in the tab's language, and may raise `Problem`."""

    stays_open = False  # when a game begins

    @abstractmethod
    def draw(self) -> Sheet: ...

    def move(self, value: object, subject: int | None) -> None:
        raise Problem("You have no move to make just now.")

    def draft(self, value: object) -> None:  # noqa: B027
        """The page has set up part of a move."""


class WebPlace(ABC):
    """What one token opens: the owner's page, a guest's seat, the invitation or the television."""

    most_tabs = limits.TABS
    take_file: "Callable[[Tab, Path, str], object] | None" = (
        None  # given a dropped file, which it deletes, and its name
    )

    def __init__(self) -> None:
        self.tabs: list[Tab] = []

    @abstractmethod
    def first_screen(self, tab: "Tab") -> Screen: ...

    def tabs_changed(self) -> None:  # noqa: B027
        """One has come or gone."""

    def refresh(self) -> None:
        for tab in self.tabs:
            tab.refresh()

    def dismiss(self, why: Text) -> None:
        for tab in list(self.tabs):
            tab.dismiss(why)


class Tab:
    """Its first screen comes from its place, so a page that reloads is back where it was. Others open over that."""

    def __init__(self, loop: WebLoop, place: WebPlace, hello: PageHello) -> None:
        self.loop, self.id, self.known_as = loop, secrets.token_urlsafe(8), hello.guest
        self.language = code if (code := (hello.lang or "")[:2].lower()) in LANGUAGES else "en"
        self.typed: dict[str, str] = {}  # the text boxes, as they stood at the last press
        self.is_final = False  # the socket closes after the next state, and the page does not call again
        self.has_news = asyncio.Event()
        self.place: WebPlace | None = None
        self._screens: list[Screen] = []
        self._offered: dict[str, Act] = {}
        self._outbox: list[object] = []
        self._popup: Popup | None = None
        self._toast: Toast | None = None
        self._rings, self._is_stale, self._words_sent = 0, True, ""
        self._timer: asyncio.TimerHandle | None = None
        self.enter(place)

    def enter(self, place: WebPlace) -> None:
        self.depart()
        self.place = place
        place.tabs.append(self)
        for oldest in place.tabs[: -place.most_tabs]:
            oldest.dismiss(Text("This page is open in too many tabs. Reload it to use this one."))
        self.show(place.first_screen(self))
        place.tabs_changed()

    def depart(self) -> None:
        if place := self.place:
            self.place = None
            place.tabs.remove(self)
            place.tabs_changed()

    def dismiss(self, why: Text | None) -> None:
        """Ends the page for good. With no reason, what it shows stays to be read."""
        if why:
            self.show(FarewellScreen(why))
        self.is_final = True
        self.depart()
        self.refresh()

    def show(self, screen: Screen) -> None:
        """In place of all the others."""
        self._screens, self._popup = [screen], None
        self.refresh()

    def open(self, screen: Screen) -> None:
        self._screens.append(screen)
        self.refresh()

    def close(self, screen: Screen) -> None:
        if screen in self._screens[1:]:
            del self._screens[self._screens.index(screen) :]
        self.refresh()

    def close_all(self) -> None:
        self.show(self._screens[0])

    def turn_to_game(self) -> None:
        if not self._screens[-1].stays_open:
            self.close_all()

    def shows(self, screen: Screen) -> bool:
        return bool(self.place) and screen in self._screens

    def ask(self, title: str, blocks: Sequence[Block], answers: Sequence[Button] = ()) -> None:
        """A dialog, which any answer closes."""

        def closing(act: Act) -> Act:
            def run(value: str) -> None:
                self._popup = None
                act.run(value)

            return Act(act.name, run)

        close = button("close", _("Cancel") if answers else _("Close"), lambda: None)
        *buttons, close = (replace(each, act=closing(each.act)) for each in (*answers, close))
        self._popup = Popup(title, blocks, buttons, close)
        self.refresh()

    def toast(self, text: Text, tone: Tone = "") -> None:
        with speaking(self.language):
            self._toast = Toast(next(_toast_ids), say(text), tone)
        self.refresh()

    def complain(self, problem: Problem) -> None:
        """For what takes longer to read than a toast stays."""
        with speaking(self.language):
            self.ask(_("That did not work"), paragraphs([say(problem.text)]))

    def ring(self, news: Text) -> None:
        self._rings += 1
        if self._screens[1:]:
            self.toast(news)
        self.refresh()

    def wait_for(self, text: Text, job: Callable[[], T], then: Callable[[T], Screen]) -> None:
        """Shows that something slow is being done, and then its outcome."""
        self.open(busy := BusyScreen(text))

        def end(action: Action) -> None:
            if self.shows(busy):
                self.close(busy)
                with self._answering():
                    action()

        self.loop.work(
            job,
            lambda result: end(lambda: self.open(then(result))),
            lambda problem: end(partial(self.complain, problem)),
        )

    def give_token(self, token: str) -> None:
        self._outbox.append({"type": "seat", "token": token})

    def refresh(self) -> None:
        self._is_stale = True
        self.has_news.set()

    def refresh_in(self, seconds: float) -> None:
        """For a screen that is being drawn, and will look different then."""
        loop = asyncio.get_running_loop()
        if not self._timer or loop.time() + seconds < self._timer.when():
            self._cancel_timer()
            self._timer = loop.call_later(seconds, self.refresh)

    def receive(self, request: Request) -> None:
        if self.is_final:
            return
        with self._answering():
            match request:
                case PagePing():
                    self._outbox.append({"type": "pong"})
                    self.has_news.set()
                    return
                case Pressed(name, value, fields) if act := self._offered.get(name):
                    self.typed = fields or {}
                    self.refresh()
                    act.run("" if value is None else str(value))
                case Moved(value, subject):
                    self._screens[-1].move(value, subject)
                case Drafted(value):
                    self._screens[-1].draft(value)
            self.refresh()

    def messages(self) -> list[bytes]:
        """What is due to the page now."""
        self.has_news.clear()
        due, self._outbox = self._outbox, []
        with speaking(self.language):
            if self._words_sent != self.language:
                self._words_sent = self.language
                due.append({"type": "words", "lang": self.language, "words": words()})
            if self._is_stale:
                self._is_stale, self._offered = False, {}
                due.append(self._draw())
        return [msgspec.json.encode(message, enc_hook=self._offer) for message in due]

    def _draw(self) -> Sheet:
        self._cancel_timer()
        sheet = (screen := self._screens[-1]).draw()
        sheet.toast, sheet.rings = self._toast, self._rings
        if self.is_final:
            return replace(sheet, buttons=(), menu=(), chat=None, dialog=None, back=None)
        sheet.dialog = self._popup or sheet.dialog
        if self._screens[1:]:
            sheet.back = button("back", _("Back"), partial(self.close, screen))
        if self.place and self.place.take_file:
            sheet.upload = f"transcript?tab={self.id}"
        languages = (code for code in LANGUAGES if code != self.language)
        switches = [button(code, _LANGUAGE_NAMES[code], partial(setattr, self, "language", code)) for code in languages]
        return replace(sheet, menu=[*sheet.menu, *switches])

    def _offer(self, thing: object) -> str:
        """An action can be asked for only because it was sent."""
        if isinstance(thing, Act):
            self._offered[thing.name] = thing
            return thing.name
        return as_text(thing)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    @contextmanager
    def _answering(self) -> Iterator[None]:
        with speaking(self.language):
            try:
                yield
            except Exception as error:
                self.toast(as_problem(error).text, "bad")


class BusyScreen(Screen):
    def __init__(self, text: Text) -> None:
        self._text = text

    def draw(self) -> Sheet:
        return Sheet("busy", "nodealer", blocks=[Meter(say(self._text))])


class FarewellScreen(Screen):
    def __init__(self, why: Text) -> None:
        self._why = why

    def draw(self) -> Sheet:
        return Sheet("gone", "nodealer", blocks=paragraphs([say(self._why)], "lead"))
