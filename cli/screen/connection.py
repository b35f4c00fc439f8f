"""A node from its opening to its end, which may come after the screen's."""

from collections.abc import Callable
from pathlib import Path

from cli.screen.kit.shell import Shell
from cli.text.language import _
from cli.text.sentences import describe_ending
from engine.text import Problem
from p2p.judge.events import Moment
from p2p.node import Node, Tell
from p2p.notices import Finished, Notice, Started, Stopped
from p2p.wire.names import clean

Opener = Callable[[Tell], Node]


class NodeConnection:
    """`receive` gets every notice in order, on the screen's thread, and none before `node` is set."""

    def __init__(self, shell: Shell, opener: Opener, receive: Callable[[Notice], object]) -> None:
        self._shell, self._receive = shell, receive
        self._node: Node | None = None
        self._early: list[Notice] | None = []
        self._given_up = False
        self.problem: Problem | None = None
        self._transcript: Path | None = None
        self._last_moment: Moment | None = None
        self._finished: Finished | None = None
        self._left = self.stopped = False
        self._opening = shell.work(lambda: self._open(opener), lambda _none: self._pass_on_early(), self._fail)

    @property
    def node(self) -> Node:
        assert self._node
        return self._node

    def leave(self) -> None:
        """For good."""
        self._left = True
        self.node.leave()

    def stop(self) -> None:
        self._given_up, self._left = True, False
        if self._node:
            self._node.stop()

    def close(self) -> None:
        """Blocks until there is no more to hear. A node that is leaving is given its time to tell the others."""
        if not self._finished:
            if not self._left:
                self.stop()
            self._opening.join()
            self.wait()

    def wait(self) -> None:
        """After the result, a node lingers for any peer that lacks the last signatures."""
        if self._node:
            self._node.wait()

    def last_words(self) -> list[str]:
        if finished := self._finished:
            return describe_ending(
                finished.report, finished.transcript, [self._last_moment] if self._last_moment else []
            )
        if not self._transcript:
            return []
        return [_("Transcript: {path}", path=clean(str(self._transcript))), _("'nodealer resume' returns to the game.")]

    def _open(self, opener: Opener) -> None:
        self._node = opener(self._tell)
        if self._given_up:
            self._node.stop()

    def _fail(self, problem: Problem) -> None:
        self._pass_on_early()
        self._tell(Stopped(problem))

    def _tell(self, notice: Notice) -> None:
        match notice:
            case Started():
                self._transcript = notice.transcript
            case Moment():
                self._last_moment = notice
            case Finished():
                self._finished = notice
            case Stopped():
                self.problem, self.stopped = notice.problem, True
        self._shell.post(lambda: self._receive(notice) if self._early is None else self._early.append(notice))

    def _pass_on_early(self) -> None:
        early, self._early = self._early or [], None
        for notice in early:
            self._receive(notice)
