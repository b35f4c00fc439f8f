"""Resuming a game that has no room around it: one from the first release, or one whose room was not saved."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from select import select

from engine.text import Problem
from p2p.commands import Answer, Chat, ComeBack, Drop, GiveUpSeat, HandToBot, Leave, StepAway
from p2p.judge.header import Header
from p2p.live.game import GameNotices, PlayedGame
from p2p.net.addresses import Address
from p2p.node import Node
from p2p.notices import Finished, Listening, Notice, Refused
from p2p.resume import reopen_seats
from p2p.storage.home import SavedSeat
from p2p.storage.journal import Journal


class _Events:
    """A game's `GameEvents`, with nobody to tell but the player."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self.error: BaseException | None = None

    def tell(self, notice: Notice) -> None:
        self._node.tell(notice)

    def stalled(self, game: GameNotices, stalled: bool) -> None:
        pass

    def finished(self, game: GameNotices, header: Header, notice: Finished) -> None:
        game.close(notice)

    def failed(self, error: BaseException) -> None:
        self.error = self.error or error

    def wake(self) -> None:
        self._node.wake()


def play_without_room(
    node: Node, header: Header, saved: SavedSeat, journal: Journal, transcript: Path | None, hints: Sequence[Address]
) -> None:
    with ExitStack() as stack:
        held, events = reopen_seats(node.config, header, saved, journal, transcript, stack), _Events(node)
        node.tell(Listening(held[0].listener.addresses()))
        game = PlayedGame(node.config, header, held, ExitStack(), events, resumed=True, hints=hints)
        stack.callback(game.wait)
        stack.callback(game.stop)
        while not game.ended and not events.error:
            select([node.wakeup], [], [])
            for command in node.commands():
                match command:
                    case GiveUpSeat():
                        game.send(Leave())
                    case Answer() | Chat() | Drop() | HandToBot() | StepAway() | ComeBack() | Leave():
                        game.send(command)
                    case _:
                        node.tell(Refused(Problem("This game was resumed without its room.")))
        if events.error:
            raise events.error
