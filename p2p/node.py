"""A node as its interface holds it. It runs on its own thread, so no proof ever keeps a key waiting."""

import socket
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Thread

from engine.contract import Move, Seat
from engine.text import Problem
from p2p.commands import AddBot, Answer, Chat, Command, Drop, HandToBot, Leave, Remove, SetFirst, Start, Stop
from p2p.config import NodeConfig
from p2p.errors import InternalError
from p2p.judge.header import Header
from p2p.log import FILE_NAME, log_internal_error
from p2p.notices import Asked, Notice, Refused, Stopped
from p2p.storage.home import SavedSeat

Tell = Callable[[Notice], None]


class Cancelled(Exception):
    """The player stopped the node, or left before there was a game to leave."""


class Node:
    """The commands may be given from any thread, and return at once. `tell` is called from the node's."""

    def __init__(self, config: NodeConfig, tell: Tell, run: Callable[["Node"], object]) -> None:
        self.config, self.tell = config, tell
        self.header: Header | None = None
        self.saved: SavedSeat | None = None  # both, once it has a seat
        self._commands: deque[Command] = deque()
        self.bell, self._bell_pull = socket.socketpair()  # readable while commands wait
        self.bell.setblocking(False)
        self._bell_pull.setblocking(False)
        self._thread = Thread(target=self._run, args=(run,), name="node", daemon=True)
        self._thread.start()

    def send(self, command: Command) -> None:
        self._commands.append(command)
        with suppress(OSError):  # the node has stopped, or its bell is ringing already
            self._bell_pull.send(b"!")

    def add_bot(self, level: str) -> None:
        self.send(AddBot(level))

    def remove(self, seat: Seat) -> None:
        self.send(Remove(seat))

    def set_first(self, name: str | None) -> None:
        self.send(SetFirst(name))

    def start(self) -> None:
        self.send(Start())

    def move(self, asked: Asked, move: Move) -> None:
        self.send(Answer(asked, move))

    def chat(self, text: str) -> None:
        self.send(Chat(text))

    def drop(self, seat: Seat, wanted: bool = True) -> None:
        self.send(Drop(seat, wanted))

    def hand_to_bot(self, level: str) -> None:
        self.send(HandToBot(level))

    def leave(self) -> None:
        """For good."""
        self.send(Leave())

    def stop(self) -> None:
        """The seat can be resumed."""
        self.send(Stop())

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(1)  # on Windows an endless wait would ignore Ctrl-C

    def commands(self) -> Iterator[Command]:
        """For the node's own thread. Raises `Cancelled` at a `Stop`."""
        with suppress(BlockingIOError):
            self.bell.recv(4096)
        while self._commands:
            if isinstance(command := self._commands.popleft(), Stop):
                raise Cancelled
            yield command

    def lobby_commands(self) -> Iterator[Command]:
        """Those that a lobby might carry out."""
        for command in self.commands():
            match command:
                case Leave():
                    raise Cancelled
                case HandToBot(level):
                    self.config = self.config.played_by(level)
                case Answer() | Chat() | Drop():
                    self.tell(Refused(Problem("The game has not started yet.")))
                case _:
                    yield command

    def _run(self, run: Callable[["Node"], object]) -> None:
        problem: Problem | None = None
        try:
            run(self)
        except Cancelled:
            pass
        except Problem as error:
            problem = error
        except Exception as error:  # a fault of ours; without this the interface would wait for ever
            log_internal_error(error)
            problem = InternalError(
                "nodealer failed ({error}). Please report it, with the log {path}.",
                error=repr(error),
                path=self.config.home.folder / FILE_NAME,
            )
            problem.__cause__ = error
        self.bell.close()
        self._bell_pull.close()
        self.tell(Stopped(problem))
