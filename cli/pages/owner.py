"""The computer's owner, as all their windows share them: the name, the room that they are in, and its phones."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cli.model import actions
from cli.model.scheduler import Scheduler
from cli.model.setups import Setups
from cli.model.snapshot import Snapshot
from cli.model.viewer import Opener, Viewer
from cli.pages.phones import PhonesPage
from cli.pages.room import RoomPage
from cli.pages.stay import Stay
from cli.pages.television import Television
from cli.pages.window import Page, Place, Window
from cli.phones.control import PhoneConfig, PhoneControl
from cli.phones.status import Lending
from cli.settings import Settings
from engine.text import Problem, Text
from p2p.config import NodeConfig
from p2p.wire.names import checked_name

Remedy = Callable[[Problem], bool]  # whether it has dealt with a node's problem


class Owner(Place):
    """They are in at most one room, and every window of theirs shows it.

    Beneath the room lies the `menu`. A command that names a table has none, and so ends when the room does.
    """

    takes_files = True

    def __init__(
        self,
        scheduler: Scheduler,
        config: NodeConfig,
        settings: Settings,
        phone_config: PhoneConfig,
        menu: Callable[[Window, "Owner"], Page] | None,
    ) -> None:
        super().__init__()
        self._scheduler, self._phone_config, self._menu = scheduler, phone_config, menu
        self.config, self.settings = config, settings
        self.stay: Stay | None = None
        self.stays: list[Stay] = []  # the latest, and earlier ones whose nodes may still be running
        self.television = Television(self._public_view)
        self.television_link = ""  # where a browser on this computer finds it

    def first_pages(self, window: Window) -> list[Page]:
        pages = [self._menu(window, self)] if self._menu else []
        return [*pages, self._room_page(window, self.stay)] if self.stay else pages

    def rename(self, name: str) -> None:
        """Raises `Problem` if it is no name."""
        if (name := checked_name(name)) != self.config.name:
            # Any --name is replaced, so it no longer says whose seat to resume.
            self.config, self.settings.name = replace(self.config, name=name, name_is_given=False), name
            self.settings.save()

    def enter(self, opener: Opener, remedy: Remedy = lambda problem: False) -> None:
        """Starts a node. Its room opens over the page that asked, which comes back if the node gets into none."""
        if self.stay:
            raise Problem("You are already at a table. Leave it first.")
        viewer = Viewer(opener, self.config.control, self._scheduler.post, paced=True)
        phones = PhoneControl(viewer, self._phone_config, self._scheduler, self._follow_phones, self._complain)
        self.stay = stay = Stay(self._scheduler, self, viewer, phones)
        self.stays = [*(each for each in self.stays if not _has_ended(each) or each is self.stays[-1]), stay]
        viewer.subscribe(partial(self._follow, stay, remedy))
        for window in self.windows:
            window.open(self._room_page(window, stay))

    def stop(self) -> None:
        """Stops every node. Games in progress can be resumed."""
        for stay in self.stays:
            if not (stay.snapshot.leaving or stay.snapshot.stopped):
                stay.viewer.do(actions.Stop())
            if stay.phones:
                stay.phones.close()

    @property
    def has_stopped(self) -> bool:
        return all(map(_has_ended, self.stays))

    def _room_page(self, window: Window, stay: Stay) -> RoomPage:
        return RoomPage(window, stay, self._leave_room, self.television_link, has_menu=bool(self._menu))

    def _leave_room(self) -> None:
        self.stay = None
        self.television.refresh()
        for window in self.windows:
            window.start_again()

    def _follow(self, stay: Stay, remedy: Remedy, before: Snapshot, after: Snapshot) -> None:
        if stay is not self.stay:
            return
        self.television.refresh()
        if after.table and not before.table:
            self.config = replace(self.config, transcript=None)  # a file that was named holds one game
        lobby, old = after.lobby, before.lobby
        if lobby and lobby.hosting and not (old and (old.rules, old.options) == (lobby.rules, lobby.options)):
            Setups(self.config.home).remember(lobby.rules, lobby.options)
        if lobby and not old:
            for window in self.windows:
                window.start_again()
        if after.stopped:
            if not before.stopped:
                self._end(stay, remedy)
        elif after.leaving and not after.is_seated and (after.lobby or after.table):
            self._leave_room()  # in a game the page stays until the node has stopped, so that it can be resumed at once

    def _end(self, stay: Stay, remedy: Remedy) -> None:
        last = stay.snapshot
        was_inside = bool(last.lobby or last.table)
        meant_to_go = last.leaving or bool(last.farewell and stay.is_host)
        if not was_inside:
            self.stay = None
            for window in self.windows:
                if isinstance(window.top, RoomPage):
                    window.close(window.top)
        elif meant_to_go or stay.has_read_result or not (last.table and last.table.result):
            self._leave_room()
        if last.problem and remedy(last.problem):
            self.stays.remove(stay)
        elif last.problem:
            title = Text("You are no longer in the room") if was_inside else Text("You did not get to the table")
            self._tell(title, last.problem.text)
        elif last.farewell and not meant_to_go:
            self._tell(Text("The evening is over"), last.farewell)

    def _follow_phones(self, before: Lending | None, after: Lending) -> None:
        if not (self.stay and (phones := self.stay.phones)):
            return
        if not before and phones.lender:
            phones.lender.subscribe(partial(self._scheduler.post, self.television.refresh))
        news = [
            *(Text("{name}'s phone is away.", name=name) for name in after.newly_away(before)),
            *(Text("A phone asks to be recognised as {name}.", name=each.name) for each in after.new_claims(before)),
        ]
        for window in self.windows:
            if not before and not after.guests and self._phone_config.at_once and isinstance(window.top, RoomPage):
                window.open(PhonesPage(window, phones))
            for text in news:
                window.ring(text)
        self.refresh()

    def _public_view(self) -> tuple[Snapshot, Lending | None]:
        if self.stay and self.stay.phones and self.stay.phones.lender:
            return self.stay.phones.lender.public_view()
        return self.stay.snapshot if self.stay else Snapshot(), None

    def _complain(self, problem: Problem) -> None:
        for window in self.windows:
            window.complain(problem)

    def _tell(self, title: Text, text: Text) -> None:
        """A command that has no page left ends at once, and prints its last words itself."""
        for window in self.windows:
            if window.top:
                window.tell(title, text)


def _has_ended(stay: Stay) -> bool:
    return stay.snapshot.stopped and (not stay.phones or stay.phones.closed.is_set())
