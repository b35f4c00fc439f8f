"""The frame around a live game: the log, chat, hints, who is awaited, voting and leaving."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from cli.model.hints import advise
from cli.screen.app import App
from cli.screen.connection import NodeConnection
from cli.screen.help import HelpPage
from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.dialogs import Dialog
from cli.screen.kit.field import Field
from cli.screen.kit.keys import Key, key, paging
from cli.screen.kit.lines import width
from cli.screen.kit.page import Page
from cli.screen.log import Log
from cli.screen.scene import GameScreen, Scene, display_of
from cli.screen.status import draw_shuffle, draw_status, draw_trouble
from cli.text.language import _, say
from cli.text.sentences import describe_options, describe_table
from engine.contract import Advice, Priority, Seat
from p2p.config import Control
from p2p.judge.events import Moment
from p2p.notices import Asked, AskOver, CheckWords, Notice, Refused, Rewound, Said, Started, Waiting
from p2p.wire import limits


class TablePage(Page):
    def __init__(self, app: App, connection: NodeConnection, started: Started, part: Callable[[bool], object]) -> None:
        self._app, self._node, self._started, self._part = app, connection.node, started, part
        self._header, self._display = started.header, display_of(started.header.rules.name)
        plays = isinstance(app.config.control, Control)
        self.scene: Scene[Any] = Scene(self._header.names, started.seat, self._node.move if plays else None)
        self._screen: GameScreen[Any] | None = None
        self._log = Log(self._header.rules.name, self._header.names)
        self._waiting: Waiting | None = None
        self._chat: Field | None = None
        self._check_words = ""
        self._rung = False  # for this turn

    def receive(self, notice: Notice) -> float:
        """Returns for how many seconds the next event should be kept back."""
        scene, suspense = self.scene, 0.0
        match notice:
            case Moment():
                suspense = self._see(notice)
            case CheckWords(words):
                self._check_words = words
            case Rewound(kept):
                del scene.moments[kept:]
                scene.asked, scene.sent = None, None
                self._screen = self._display.screen(scene) if scene.moments else None
                self._log.add_remark(_("The table goes back to the last step that everyone agrees on."))
            case Asked():
                scene.asked, scene.asking, scene.sent = notice, True, None
                self._ring_for(notice)
            case AskOver(number) if scene.asked and scene.asked.number == number:
                scene.asking = False
            case Waiting():
                self._waiting, scene.away = notice, notice.unreachable
            case Said(seat, text):
                self._log.add_chat(seat, text)
            case Refused(problem):
                scene.sent = None
                scene.warn(say(problem.text))
        if self._screen and scene.moments:
            self._screen.update()
        return suspense

    def heading(self) -> tuple[str, str]:
        return self._header.rules.title + (self._screen.subtitle() if self._screen else ""), self._check_words

    def draw(self, area: Area) -> None:
        body, strip = area.part(height=area.height - 3), area.part(y=area.height - 3).inset(1)
        if self._screen:
            self._log.draw(self._screen.draw(body))
        else:
            draw_shuffle(body, self._waiting, self.scene.names, self._check_words)
        draw_status(strip.part(y=2), self._waiting, self.scene)
        free = draw_trouble(strip.part(height=2), self._waiting, self.scene.names, least=int(bool(self._chat)))
        if self._chat:
            line = free.part(y=free.height - 1)
            self._chat.draw(line.part(line.write(0, 0, _("Say:") + " ", styles.CHAT).width))
        elif self._screen:
            prompt = self.scene.note or self._screen.prompt()
            free.paragraph(free.height - 1 if width(prompt) <= free.width else 0, prompt, centred=True)

    def keys(self) -> list[Key]:
        if self._chat:
            return [key("enter", _("send"), self._say), key("escape", _("cancel"), self._stop_chat)]
        return self._screen.keys() if self._screen else []

    def side_keys(self) -> list[Key]:
        scroll = paging(_("log"), self._log.page)
        if self._chat:
            return [scroll]
        hint = [key("h", _("hint"), self._hint)] if self.scene.open_ask and self._screen else []
        urgent = self._waiting and (self._waiting.unreachable or any(self._waiting.wishes.values()))
        company = any(owner != self.scene.seat for owner in self._header.run_by)
        vote = key("v", _("vote out") if company or urgent else "", self._vote)
        return [
            *[vote] * bool(urgent),
            key("? f1", _("help"), self._help),
            *hint,
            key("t /", _("talk"), self._begin_chat),
            key("q", _("leave"), self._ask_to_part),
            scroll,
            *[vote] * (not urgent),
            key("b", _("bell on") if self._app.settings.bell else _("bell off"), self._app.toggle_bell),
        ]

    def field(self) -> Field | None:
        return self._chat

    def touched(self) -> None:
        self.scene.note = ()

    def interrupt(self) -> bool:
        self._ask_to_part()
        return True

    def _see(self, moment: Moment) -> float:
        scene, live = self.scene, len(self.scene.moments) >= self._started.past
        if live:
            scene.shown_at[len(scene.moments)] = time.monotonic()
        scene.moments.append(moment)
        scene.sent, scene.note = None, ()
        self._rung &= moment.state.turn == scene.seat
        self._log.add_event(moment.event)
        self._screen = self._screen or self._display.screen(scene)
        # A bot does not wait for a show, so a screen that only watches would fall ever further behind.
        return self._screen.suspense(moment.event) if live and scene.send else 0

    def _ring_for(self, asked: Asked) -> None:
        """On our turn, and whenever else the table cannot go on without us."""
        if not self._rung and (Priority.TURN in asked.priorities or asked.window_ends is None):
            self._rung = True
            self._app.ring()

    def _hint(self) -> None:
        if asked := self.scene.open_ask:
            self.scene.note = [(styles.MUTED, _("Thinking…"))]
            job = partial(advise, self._header.rules, tuple(self.scene.moments), asked)
            self._app.shell.work(job, partial(self._show_hint, asked), self._app.complain)

    def _show_hint(self, asked: Asked, advice: Advice) -> None:
        self.scene.note = ()
        if self._screen and asked is self.scene.open_ask:
            told = f"{self._screen.suggest(advice.move)} {say(advice.reason)}"
            self.scene.note = [(styles.GOOD, _("Hint:") + " "), *self._display.decorate(told)]

    def _begin_chat(self) -> None:
        self._chat = Field(limit=limits.CHAT_LENGTH)

    def _say(self) -> None:
        if self._chat and self._chat.text.strip():
            self._node.chat(self._chat.text)
        self._stop_chat()

    def _stop_chat(self) -> None:
        self._chat = None

    def _help(self) -> None:
        header, words = self._header, _("Check words: {words}", words=self._check_words)
        about = [describe_table(header), words, "", *describe_options(header.rules, header.options)]
        self._app.shell.open(HelpPage(self._app.shell, header.rules, about, self._news))

    def _news(self) -> str:
        asked = self.scene.open_ask
        return _("Your turn!") if asked and Priority.TURN in asked.priorities else ""

    def _vote(self) -> None:
        if not (waiting := self._waiting):
            return
        others = [seat for seat in waiting.seats if seat != self.scene.seat]
        others.sort(
            key=lambda seat: (
                not waiting.wishes.get(seat),
                seat not in waiting.unreachable,
                seat not in waiting.awaited,
            )
        )
        text = _(
            "If a player does not answer, the rest can go on without them. All the others must agree, and be more "
            "than half of the table."
        )
        answers = [self._ballot(seat, self.scene.seat in waiting.wishes.get(seat, ())) for seat in others]
        self._app.shell.open(Dialog(self._app.shell, _("Vote a player out"), text, answers))

    def _ballot(self, seat: Seat, voted: bool) -> tuple[str, Callable[[], object]]:
        name = self.scene.names[seat]
        label = _("Wait for {name} after all", name=name) if voted else _("Go on without {name}", name=name)
        return label, partial(self._node.drop, seat, not voted)

    def _ask_to_part(self) -> None:
        answers = [
            (_("I am coming back: keep my seat"), partial(self._part, False)),
            (_("I am leaving for good"), partial(self._part, True)),
        ]
        text = _("If you are coming back, the others wait for you. If you leave for good, they play on without you.")
        self._app.shell.open(Dialog(self._app.shell, _("Leave the table?"), text, answers))
