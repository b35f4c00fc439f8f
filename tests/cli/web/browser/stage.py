"""A table with chosen hands, on the plain dealer, behind the real server. The page is seat 0's."""

import time
from dataclasses import replace
from random import Random
from types import SimpleNamespace

from cli.model.actions import MakeMove, check
from cli.model.hints import advise
from cli.model.snapshot import Snapshot
from cli.model.update import update
from cli.table_options import read_pairs
from cli.web.blocks import Sheet, button
from cli.web.scene import web_game
from cli.web.screens.table import draw_table, next_change
from cli.web.server import WebServer
from cli.web.tab import Screen, WebPlace
from engine.contract import HandEvent, Setup
from engine.dealer import PlainDealer
from engine.games import GAMES
from p2p.config import Control
from p2p.judge.events import Moment
from p2p.judge.header import SeatKind
from p2p.net.listener import Listener
from p2p.notices import Asked, AskOver, Started

NAMES = ("Ola", "Jan", "Eve", "Max", "Ida", "Tom")


class Stage(WebPlace, Screen):
    """The page's moves are kept in `sent`, and made. It has no guard against stale moves, so the page's own shows."""

    def __init__(self, loop, game, hands=(), options=(), *, names=NAMES[:3], first=0, seed=0):
        super().__init__()
        self.loop, self.rules, self.sent = loop, GAMES[game], []
        options = read_pairs(self.rules, options)
        self.dealer = PlainDealer(self.rules.start(Setup(len(names), options, first, seed)), Random(seed))
        self.dealer.start()
        for seat, hand in enumerate(hands):
            self.dealer.hands[seat][: len(hand.split())] = hand.split()
        players = [SimpleNamespace(kind=SeatKind.PERSON) for _name in names]
        header = SimpleNamespace(id=b"staged", rules=self.rules, names=names, options=options, players=players)
        self.snapshot = update(Snapshot(Control.PERSON), Started(header, 0, None), 0)
        self._draft = self._advice = None
        self._follow()
        listener = Listener("127.0.0.1", 0)
        self.url = f"http://{listener.local_address()}/staged/"
        self.server = loop.call(lambda: WebServer(loop, listener, self))

    def play(self, seat, notation):
        """Another seat's move."""
        self.loop.call(lambda: self._make(seat, self.rules.parse(notation)))

    def play_well(self, until):
        """Every seat makes its best move, up to a turn of ours for which `until(state, best move)` holds."""
        while True:
            state = self.dealer.game.state
            best = self.dealer.view(state.turn).moves()[0]
            if state.turn == 0 and until(state, best):
                return
            self.play(state.turn, str(best))

    def hold(self, cards):
        """Gives the page's seat another hand, before the page opens."""
        self.dealer.hands[0] = cards.split()
        self.snapshot = replace(self.snapshot, table=self.snapshot.table.cut(0))
        self._follow()

    def go_back_to_the_shuffle(self):
        table = replace(self.snapshot.table.cut(0), choice=None, check_words="tango panda radio melon")
        self.snapshot = replace(self.snapshot, table=table)

    def open_window(self, seconds):
        def reopen():
            table = self.snapshot.table
            choice = replace(table.choice, window_ends=time.monotonic() + seconds)
            self.snapshot = replace(self.snapshot, table=replace(table, choice=choice))
            self.refresh()

        self.loop.call(reopen)

    def place(self, token):
        return self

    def first_screen(self, tab):
        return self

    def draw(self):
        table, now = self.snapshot.table, time.monotonic()
        if wait := next_change(self.snapshot, table, now):
            self.loop.post(self.refresh, wait)
        hint = button("hint", "Hint", lambda: setattr(self, "_advice", advise(table)), enabled=bool(table.open_choice))
        view = draw_table(self.snapshot, table, now, self._draft, self._advice)
        return Sheet("table", self.rules.title, menu=[hint], table=view)

    def move(self, value, subject):
        move = web_game(self.rules.name).read_move(self.snapshot.table, value)
        check(self.snapshot, MakeMove(move))
        self.sent.append(str(move))
        self._make(0, move)

    def draft(self, value):
        self._draft = value

    def _make(self, seat, move):
        self.dealer.move(seat, move)
        self._draft = self._advice = None
        self._follow()
        self.refresh()

    def _follow(self):
        table, dealer = self.snapshot.table, self.dealer
        news = [AskOver(table.choice.number)] if table.choice else []
        for event in dealer.events[len(table.moments) :]:
            seen = replace(event, cards=()) if isinstance(event, HandEvent) and event.seat else event
            news.append(Moment(seen, dealer.game.state, {0: tuple(dealer.hands[0])}))
        if dealer.ask and 0 in dealer.ask.choices:
            news.append(Asked(len(dealer.events), dealer.view(0), dealer.ask.choices[0], dealer.ask.subject))
        for each in news:
            self.snapshot = update(self.snapshot, each, time.monotonic())
