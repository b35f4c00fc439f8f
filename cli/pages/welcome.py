"""What the invitation opens: a page that asks for a name, and shows nothing of the game."""

from collections.abc import Callable
from functools import partial

from cli.pages.blocks import Block, Dialog, Group, Meter, Row, Rows, Sheet, TextBox, Words, button, paragraphs
from cli.pages.window import Browser, Page, Place, Window
from cli.phones.lender import Lender, Seating
from cli.phones.saved import KnownGuest
from engine.game_text import game_text
from engine.language import _
from engine.text import Text
from p2p.wire.limits import NAME_LENGTH
from p2p.wire.names import checked_name, look_alike

Sit = Callable[[Window, Seating], object]  # moves a window to the seat that it has been given


class Welcome(Place):
    """The way in for phones. The six letters that are typed can be overheard, so they lead only to a free seat."""

    most_windows = 16

    def __init__(self, lender: Lender, sit: Sit, *, takes_claims: bool) -> None:
        super().__init__()
        self.lender, self.sit, self.takes_claims = lender, sit, takes_claims

    def first_pages(self, window: Window) -> list[Page]:
        window.scheduler.post(self.pass_answers_on)  # the lender may have answered while the phone was asleep
        return [_WelcomePage(window, self)]

    def windows_changed(self) -> None:
        if self.takes_claims:
            self.lender.claims.keep({_browser(window).id for window in self.windows})
        self.lender.note_visit()

    def pass_answers_on(self) -> None:
        """Tells each window that is waiting what the lender has answered."""
        for window in list(self.windows) if self.takes_claims else ():
            match self.lender.claims.take_answer(_browser(window).id):
                case Seating() as seating:
                    self.sit(window, seating)
                case False:
                    window.toast(Text("That was not confirmed. Choose another name."), "bad")


class _WelcomePage(Page):
    """Asks a phone's guest for a name, or which seat is theirs, and then gives them a seat."""

    def __init__(self, window: Window, welcome: Welcome) -> None:
        self._window, self._welcome, self._lender = window, welcome, welcome.lender
        self._browser = _browser(window)

    def draw(self) -> Sheet:
        lender, lobby = self._lender, self._lender.lobby
        title = _("Join {name}'s table", name=lobby.host)
        if claimed := lender.claims.claimed_by(self._browser.id):
            told = _("Ask {lender} to confirm that you are {name}.", lender=lobby.you, name=lender.name_of(claimed))
            cancel = button("cancel", _("Cancel"), partial(lender.withdraw_claim, self._browser.id))
            return Sheet("busy", title, blocks=[Meter(told)], buttons=[cancel])
        join, recognised = button("join", _("Join"), self._join, "primary"), self._recognise()
        name = lender.name_of(recognised) if recognised else ""
        trust = _(
            "Your seat will run on {lender}'s computer, which could look at your cards, though no screen shows them.",
            lender=lobby.you,
        )
        blocks = [
            Words(game_text(lobby.rules.name).pitch()),
            *paragraphs([name and _("Welcome back, {name}.", name=name)], "lead"),
            TextBox("name", _("Your name"), name, NAME_LENGTH, submit=join.act),
            Words(trust, "muted"),
            *([] if recognised else self._draw_empty_seats()),
        ]
        return Sheet("welcome", title, lobby.rules.title, blocks, [join])

    def _draw_empty_seats(self) -> list[Block]:
        if not (away := [guest for guest in self._lender.guests if not guest.is_here]):
            return []
        if not self._welcome.takes_claims:
            return [Words(_("To get back a seat that you had, scan the QR code."), "muted")]
        rows = [
            Row(
                each.name, buttons=[button(f"claim:{each.known.id}", _("That is me"), partial(self._claim, each.known))]
            )
            for each in away
        ]
        return [Group(_("Did you have one of these seats?"), [Rows(rows)])]

    def _recognise(self) -> KnownGuest | None:
        token = self._browser.guest_token
        return next((each for each in self._lender.known if token and each.has_token(token)), None)

    def _join(self) -> None:
        lender, name = self._lender, checked_name(self._window.typed.get("name", ""))
        if (known := self._recognise()) and (look_alike(name, lender.name_of(known)) or look_alike(name, known.name)):
            self._welcome.sit(self._window, lender.seat(known, self._browser.guest_token))
        elif namesake := lender.guest_called(name):
            self._window.ask(partial(self._draw_question, name, namesake))
        else:
            self._sit_as_newcomer(name)

    def _draw_question(self, name: str, namesake: KnownGuest) -> Dialog:
        told = _("Someone called {name} has had a seat here before. Is that you?", name=self._lender.name_of(namesake))
        answers = [button("new", _("No, I am new here"), partial(self._sit_as_newcomer, name))]
        if self._welcome.takes_claims:
            answers.insert(0, button("same", _("Yes, that is me"), partial(self._claim, namesake), "primary"))
        else:
            told += " " + _("To get back a seat that you had, scan the QR code.")
        return Dialog(_("Have we met?"), [Words(told)], answers)

    def _claim(self, known: KnownGuest) -> None:
        self._lender.claim(self._browser.id, known)

    def _sit_as_newcomer(self, name: str) -> None:
        self._welcome.sit(self._window, self._lender.seat_newcomer(name))


def _browser(window: Window) -> Browser:
    assert isinstance(window.device, Browser)
    return window.device
