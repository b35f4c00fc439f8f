"""One viewer of a live node: the latest snapshot, and the way to act on it."""

import gc
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf

from cli.model import actions
from cli.model.awake import Wakefulness
from cli.model.one_game import OneGame
from cli.model.past_games import would_resume
from cli.model.people import load_friends
from cli.model.snapshot import Snapshot
from cli.model.summaries import keep_summary
from cli.model.update import News, update
from cli.text.language import speaking
from engine.game_text import game_text
from engine.language import _
from engine.text import Problem
from p2p.commands import Answer, KeepInvitation, LeaveAfterOneGame
from p2p.config import Control
from p2p.invitation import SavedInvitation
from p2p.judge.events import Moment
from p2p.node import LentSeat, Node
from p2p.notices import Asked, Finished, Notice, Shelved, Tell, Waiting
from p2p.storage.friends import confirm_friend

Opener = Callable[[Tell], Node | LentSeat]  # such as `p2p.start.host`, with all but its last argument given
Post = Callable[[Callable[[], object], float], object]  # from any thread: do this on the front end's, after a delay
Subscriber = Callable[[Snapshot, Snapshot], object]  # before and after


class Viewer:
    """It lives on its front end's thread, which `post` reaches, so the snapshot never changes under a reader.

    Subscribers are called in its `language`. If it is `paced`, an event that builds suspense keeps the next back.
    """

    def __init__(
        self, opener: Opener, control: Control | str | None, post: Post, language: str | None = None, *, paced: bool
    ) -> None:
        self.language = language
        self._post, self._paced = post, paced
        self._subscribers: list[Subscriber] = []
        self._told: deque[Notice] = deque()  # filled by the node's thread
        self._held: deque[Notice] = deque()
        self._held_until = -inf
        self._asked: Asked | None = None
        self._wakefulness = Wakefulness()
        self.node = opener(self._tell)
        self._one_game = None if self.node.config.stay else OneGame()
        if self._one_game:
            self.node.send(LeaveAfterOneGame())
        self.snapshot = Snapshot(control, load_friends(self.node.config.home, self.node.config.name))

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """It hears of every change from now on. Returns the way to end that."""
        self._subscribers.append(subscriber)
        return lambda: self._subscribers.remove(subscriber)

    def do(self, action: actions.ViewerAction) -> None:
        """Raises `Problem`, and then nothing has changed. What the node itself refuses comes later, as `refusal`."""
        actions.check(self.snapshot, action)
        if isinstance(action, actions.MakeMove):
            assert self._asked
            self.node.send(Answer(self._asked, action.move))
        else:
            self.node.send(action)
        self._apply(action)

    def confirm_friend(self, name: str) -> None:
        """Records that this member of the room is a friend on a new computer. Raises `Problem`."""
        config, lobby = self.node.config, self.snapshot.lobby
        if not (lobby and (member := next((each for each in lobby.members if each.name == name), None))):
            raise Problem("{name} is no longer here.", name=name)
        confirm_friend(config.home, load_friends(config.home, config.name), member.name, member.key, member.asked)
        self._apply(load_friends(config.home, config.name))

    def lend(self, guest: str, name: str) -> Opener:
        """The way to a viewer for the guest with this id, whose seat our node runs."""
        assert isinstance(self.node, Node)
        return partial(self.node.lend, guest, name)

    def keep_invitation(self, invitation: SavedInvitation) -> None:
        """Has it stored with the evening. Like `lend`, it may be called from any thread."""
        self.node.send(KeepInvitation(invitation))

    def close(self) -> None:
        """Stops the node, unless it is ending anyway, and brings the snapshot up to date. It may block for a while."""
        self._subscribers.clear()
        self._catch_up()
        has_result = self.snapshot.table and self.snapshot.table.result
        if not self.snapshot.leaving and (self.node.config.stay or not has_result):
            self.node.send(actions.Stop())
        if not has_result:
            self.wait()

    def abandon(self) -> None:
        """Stops the node at once, whatever it was doing, and waits for that."""
        self._subscribers.clear()
        self.node.send(actions.Stop())
        self.node.wait()

    def wait(self) -> None:
        """After the result, a node lingers for any peer that lacks the last signatures."""
        self.node.wait()
        self._catch_up()

    def describe_way_back(self) -> list[str]:
        """For when the node has stopped. It asks the home, since a game may have ended just as it was stopped."""
        table = self.snapshot.table
        is_true = table and would_resume(self.node.config.home, table.header.id)
        return [_("'nodealer resume' returns to the game.")] if is_true else []

    def _tell(self, notice: Notice) -> None:
        self._told.append(notice)
        self._post(self._take, 0)

    def _take(self) -> None:
        if self._told:
            was_idle = not self._held
            self._hold_next()
            if was_idle:
                self._release()

    def _hold_next(self) -> None:
        notice, one_game = self._told.popleft(), self._one_game
        if not one_game:
            return self._held.append(notice)
        had_ending = bool(one_game.ending)
        self._held += one_game.pick(notice)
        return self.node.send(actions.Leave()) if one_game.ending and not had_ending else None

    def _release(self) -> None:
        while self._held:
            left = self._held_until - time.monotonic()
            if left > 0 and self._gives_away(self._held[0]):
                self._post(self._release, left)
                return
            self._apply(notice := self._held.popleft())
            # Only a player's screen pauses for suspense. Bots play on meanwhile, so a watcher would keep lagging.
            if self._paced and isinstance(notice, Moment) and (table := self.snapshot.table) and table.plays:
                self._held_until = table.shown_at[-1] + table.text.suspense(notice.event)

    def _gives_away(self, notice: Notice) -> bool:
        """While a card is being turned over, even who is awaited shows who has lost."""
        table = self.snapshot.table
        is_turning = table and table.moments and table.text.turning(table.moments[-1].event)
        return isinstance(notice, Moment | Asked | Finished) or (isinstance(notice, Waiting) and bool(is_turning))

    def _catch_up(self) -> None:
        while self._told:
            self._hold_next()
        while self._held:
            self._apply(self._held.popleft())

    def _apply(self, news: News) -> None:
        before = self.snapshot
        self.snapshot = after = update(before, news, time.monotonic())
        if isinstance(self.node, Node):
            is_needed = after.is_seated or bool(after.lent and (after.lent.invitation or after.lent.guests))
            self._wakefulness.want(is_needed and not after.stopped)
            if after.lobby and not (before.lobby or after.lobby.private or after.lobby.in_game):
                self._wakefulness.prepare()
        if isinstance(news, Asked):
            self._asked = news
        if after.rules is not before.rules and after.rules:
            game_text(after.rules.name)  # loaded now, and not between the deal and the first hand
        with speaking(self.language):
            for subscriber in list(self._subscribers):
                subscriber(before, after)
        if isinstance(news, Finished | Shelved):
            self._remember_game()

    def _remember_game(self) -> None:
        home, table = self.node.config.home, self.snapshot.table
        if table and table.result and table.seat is not None:
            keep_summary(home, table.seat, replace(table.result.report, moments=table.moments))
        self.snapshot = replace(self.snapshot, friends=load_friends(home, self.node.config.name))
        gc.collect()  # it seldom runs by itself, and earlier games would pile up over an evening
