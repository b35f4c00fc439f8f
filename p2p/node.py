"""A node as its interface holds it. It runs on its own thread, so no proof ever keeps a key waiting."""

import errno
import socket
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from threading import RLock, Thread

from engine.text import Problem
from p2p.commands import Command, Stop
from p2p.computer import Computer
from p2p.config import NodeConfig
from p2p.errors import InternalError, OutOfFiles
from p2p.log import FILE_NAME, log_internal_error
from p2p.net.addresses import Address
from p2p.notices import Notice, Stopped

Tell = Callable[[Notice], None]


class Cancelled(Exception):
    """The player stopped the node."""


@dataclass(frozen=True)
class RoomAccess:
    """What another node of this computer needs to follow us into our room."""

    computer: Computer
    address: Address
    code: str | None
    bind: str


class Node:
    """A thread that takes commands and tells notices. A front end holds one, which runs the room.

    Each seat of a game then runs on a further `Node` (`p2p/live/game.py`). Commands may be sent from any thread, and
    return at once. Notices come one at a time.
    """

    def __init__(self, config: NodeConfig, tell: Tell, run: Callable[["Node"], object]) -> None:
        self.config = config
        self.room_access: RoomAccess | None = None  # set before the first notice, unless the game has no room
        self._tell, self._telling = tell, RLock()
        self._commands: deque[Command] = deque()
        self.wakeup, self._waker = socket.socketpair()  # readable while commands wait
        self.wakeup.setblocking(False)
        self._waker.setblocking(False)
        self._thread = Thread(target=self._run, args=(run,), name="node", daemon=True)
        self._thread.start()

    def send(self, command: Command) -> None:
        self._commands.append(command)
        self.wake()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(1)  # on Windows an endless wait would ignore Ctrl-C

    def wake(self) -> None:
        with suppress(OSError):  # the node has stopped, or has been woken already
            self._waker.send(b"!")

    def tell(self, notice: Notice) -> None:
        with self._telling:
            self._tell(notice)

    def commands(self) -> Iterator[Command]:
        """For the node's own thread. Raises `Cancelled` at a `Stop`."""
        with suppress(BlockingIOError):
            self.wakeup.recv(4096)
        while self._commands:
            if isinstance(command := self._commands.popleft(), Stop):
                raise Cancelled
            yield command

    def _run(self, run: Callable[["Node"], object]) -> None:
        problem: Problem | None = None
        try:
            run(self)
        except Cancelled:
            pass
        except Problem as error:
            problem = error
        except Exception as error:  # without this the interface would wait for ever
            problem = self._explain(error)
            problem.__cause__ = error
        self.wakeup.close()
        self._waker.close()
        self.tell(Stopped(problem))

    def _explain(self, error: Exception) -> Problem:
        if getattr(error, "errno", None) in (errno.EMFILE, errno.ENFILE):
            return OutOfFiles("The system allows no more open files. Close other programs, or raise the limit.")
        log_internal_error(error)
        return InternalError(
            "nodealer failed ({error}). Please report it, with the log {path}.",
            error=repr(error),
            path=self.config.home.folder / FILE_NAME,
        )
