"""The seats that one node runs at one table: its player's, and its bots'. Each has its own thread and sockets."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from threading import Lock
from typing import Protocol

from p2p.commands import Command, Stop
from p2p.config import NodeConfig
from p2p.judge.header import Header
from p2p.judge.verify import Report
from p2p.net.addresses import Address
from p2p.node import Node
from p2p.notices import Finished, Notice, Shelved, Stopped, Waiting
from p2p.resume import HeldSeat
from p2p.room.feed import PIECE_BYTES
from p2p.room.messages import Records
from p2p.seat_runner import SeatRunner


class GameEvents(Protocol):
    """How a game's threads reach the node. All of these may be called from any thread."""

    def tell(self, notice: Notice) -> None: ...

    def stalled(self, game: "GameNotices", stalled: bool) -> None: ...

    def finished(self, game: "GameNotices", header: Header, notice: Finished) -> None:
        """The node tells the notice itself, if `game` is still open, so that the tally comes right after it."""

    def failed(self, error: BaseException) -> None: ...

    def wake(self) -> None: ...


class GameNotices:
    """Passes one game's notices on until the game is over for us. A thread that is still stopping is not heard."""

    def __init__(self, events: GameEvents) -> None:
        self._events, self._lock = events, Lock()
        self.is_open, self._has_told = True, False

    def tell(self, notice: Notice) -> None:
        with self._lock:
            if self.is_open:
                self._has_told = True
                self._events.tell(notice)

    def close(self, last: Finished | Shelved | None) -> None:
        with self._lock:
            if self.is_open and self._has_told and last:
                self._events.tell(last)
            self.is_open = False


class IgnoredGameEvents:
    """The `GameEvents` of seats that nobody follows."""

    def tell(self, notice: Notice) -> None:
        pass

    def stalled(self, game: GameNotices, stalled: bool) -> None:
        pass

    def finished(self, game: GameNotices, header: Header, notice: Finished) -> None:
        pass

    def failed(self, error: BaseException) -> None:
        pass

    def wake(self) -> None:
        pass


def has_result(report: Report) -> bool:
    return report.finished or report.abandoned


class PlayedGame:
    """Runs each of our seats at one table on a `Node` of its own, and passes on the player's commands and notices.

    It starts at once. The first seat is the player's, unless the node runs only bots. `stack` closes their files.
    """

    def __init__(
        self,
        config: NodeConfig,
        header: Header,
        held: Sequence[HeldSeat],
        stack: ExitStack,
        events: GameEvents,
        *,
        resumed: bool,
        hints: Sequence[Address],
    ) -> None:
        self._header, self._stack, self._events, self._notices = header, stack, events, GameNotices(events)
        self._runner: SeatRunner | None = None
        self._is_whole = self._is_stalled = self._has_finished = False
        self._rewrites = 0
        self._stopped: list[Stopped] = []
        self.saved, self.listener, self.was_put_aside = held[0].saved, held[0].listener, False

        def play(seat: HeldSeat, bots: Sequence[Node] = ()) -> Callable[[Node], None]:
            def run(node: Node) -> None:
                runner = SeatRunner(node, header, seat.saved, bots)
                if not seat.saved.level:
                    self._runner = runner
                runner.play(seat.journal, seat.listener, resumed=resumed, hints=hints, imported=seat.imported)

            return run

        bots = [
            Node(config.played_by(level), self._hear_bot, play(seat)) for seat in held if (level := seat.saved.level)
        ]
        self._player = Node(config, self._hear_player, play(held[0], bots)) if self.saved.transcript else None
        self._nodes = [*bots, *filter(None, [self._player])]

    @property
    def has_player(self) -> bool:
        return bool(self._player)

    @property
    def is_playing(self) -> bool:
        return bool(self._player) and self._notices.is_open

    @property
    def ended(self) -> bool:
        return len(self._stopped) == len(self._nodes)

    def send(self, command: Command) -> None:
        if self._player:
            self._player.send(command)

    def put_aside(self) -> None:
        if self._notices.is_open:
            self._notices.close(Shelved())
            self.was_put_aside = self.has_player
            self.stop()

    def stop_bots_that_play_alone(self) -> None:
        if not self._player:
            self.stop()

    def stop(self) -> None:
        for node in self._nodes:
            node.send(Stop())

    def wait(self) -> None:
        for node in self._nodes:
            node.wait()
        self._stack.close()

    def close_if_ended(self) -> None:
        if self.ended:
            self._stack.close()

    def read_records(self, offset: int) -> Records | None:
        """From the transcript file, so that nothing which only the journal holds can reach a watcher."""
        if not (self._runner and (transcript := self._runner.transcript)):
            return None
        is_whole, size = self._is_whole, transcript.final_size
        if transcript.rewrites != self._rewrites:
            self._rewrites, offset = transcript.rewrites, 0
        if is_whole or offset < size:
            with suppress(OSError), transcript.path.open("rb") as file:
                size = file.seek(0, 2) if is_whole else size
                file.seek(offset := min(offset, size))
                data = file.read(min(PIECE_BYTES, size - offset))
                more = bool(data) and offset + len(data) < size
                return Records(self._header.id, offset, data, more, is_whole and not more) if data or is_whole else None
        return None

    def _hear_player(self, notice: Notice) -> None:
        match notice:
            case Stopped():
                self._hear_bot(notice)
            case _ if self._has_finished:
                pass
            case Finished(report):
                self._has_finished, self._is_whole = True, has_result(report)
                self._events.finished(self._notices, self._header, notice)
            case _:
                self._notices.tell(notice)
        if isinstance(notice, Waiting):
            stalled = bool(notice.unreachable or notice.overdue or notice.needed)
            if stalled != self._is_stalled:
                self._is_stalled = stalled
                self._events.stalled(self._notices, stalled)

    def _hear_bot(self, notice: Notice) -> None:
        if isinstance(notice, Stopped):
            if notice.problem:
                self._events.failed(notice.problem)
            self._stopped.append(notice)
            self._events.wake()
