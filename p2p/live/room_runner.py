"""A node in a room: its `RoomMachine`, joined to the lasting port, the connections, the seats and the disk."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any

from crypto.signing import SigningKey
from engine.text import Problem, Text
from p2p.commands import HandToBot
from p2p.computer import Computer
from p2p.errors import NoTable
from p2p.judge.header import Games, Header, SeatKind
from p2p.live.channel import RoomChannel
from p2p.live.game import GameNotices, has_result
from p2p.live.saver import RoomSaver
from p2p.live.seats import LiveSeats
from p2p.live.warm_up import warm_up
from p2p.net.acceptor import Acceptor, Caller
from p2p.net.addresses import Address, is_loopback
from p2p.net.dialler import Dialler, Reached
from p2p.net.listener import Listener
from p2p.net.tasks import Tasks
from p2p.node import Node, RoomAccess
from p2p.notices import Finished, Listening, LobbyChanged, Notice, Refused, Remark, RoomClosed
from p2p.room.guests import Arrival
from p2p.room.machine import Profile, RoomMachine
from p2p.room.messages import Parting, RoomMessage, read_introduction
from p2p.room.tally import RoomTally, result_of
from p2p.wire.encoding import pack
from p2p.wire.rate import Allowance

if TYPE_CHECKING:
    from p2p.net.discovery import Announcement

_TICK = 0.2  # seconds; also how often a player's new records go to the watchers
_IDLE_TICK = 1.0
_FIRST_CALL = 7.0
_STILL_OPENING = 2.0  # for so long a refused call is tried again, as host and guest are often started together
_LATER_CALL = 2.5
_log = logging.getLogger(__name__)


class RoomRunner:
    """Runs on the node's thread, in an event loop. Seats have threads of their own, and never wait for it."""

    def __init__(self, node: Node, games: Games, listener: Listener, code: str | None, id: bytes, name: str) -> None:
        config, seed = node.config, node.config.home.identity()
        self._node, self._listener, self._code, self._seed = node, listener, code, seed
        self._computer = computer = config.lender or Computer(seed)
        self.seats = LiveSeats(node, computer, listener, code, self)
        kind = SeatKind.PHONE if config.lender else SeatKind.PERSON
        who = id, SigningKey(seed).public, name, kind, computer.key, computer.token
        profile = Profile(*who, config.stay, listener.bind, listener.addresses)
        self.machine = RoomMachine(profile, games, RoomTally(), self.seats, self._tell_of_room)
        self.machine.client.sits_out = config.sits_out
        self.saver = RoomSaver(config.home, self.machine, listener, code)
        self._dialler = Dialler(listener.bind, code, seed, computer.seed, computer.guesses, self._unproven)
        self._tasks = Tasks(self.failed)
        self._acceptor = Acceptor(listener, code, seed, self, self._tasks)
        self._channels: set[RoomChannel] = set()
        self._announcement: Announcement | None = None
        self._was_hosting = self._is_idle = False
        self._active_at = 0.0
        self._may_search = asyncio.Event()
        self._error: BaseException | None = None
        self._remarks = Allowance(1 / 10, 2)
        self._warmed_up_for: object = None
        node.room_access = RoomAccess(computer, listener.local_address(), code, listener.bind)

    def run(self, opening: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """`opening` brings the machine into its room. Returns, or raises, once every seat has stopped."""
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._run(opening))
        if isinstance(ending := self.machine.ending, RoomClosed) and not self.machine.client.finished:
            self.tell(ending)
        elif isinstance(ending, Problem) and not self.machine.client.finished:
            raise ending

    def tell_addresses(self) -> None:
        """Only once for each time that we become the host."""
        if not self._was_hosting and (self.machine.profile.stays or not self.machine.client.had_game):
            self._was_hosting, addresses = True, self._listener.addresses()
            self.tell(Listening(addresses, self._code, self.machine.private))
            if not is_loopback(self._listener.bind) and all(is_loopback(each.host) for each in addresses):
                self.tell(Remark(Text("This computer is on no network, so only its own terminals can join.")))

    async def call_host(self, addresses: Sequence[Address], typed: Address) -> None:
        """A newcomer's first call. Raises `Problem` if it fails."""
        self.machine.joined_at = tuple(addresses)
        again_until = monotonic() + _STILL_OPENING
        while not (reached := await self._dialler.find_host(addresses, pack(self.machine.introduction()), _FIRST_CALL)):
            if monotonic() > again_until:
                raise NoTable(
                    "No table answers at {address}. Check the address, that the host is waiting, "
                    "and the host's firewall.",
                    address=typed,
                )
            await asyncio.sleep(0.1)
        self._connect(reached)

    # What a game's threads call.

    def tell(self, notice: Notice) -> None:
        self._node.tell(notice)
        if self.machine.client.owes_records:  # the transcript is about to grow
            self._active_at = monotonic()
            if self._is_idle:
                self.wake()

    def stalled(self, game: GameNotices, stalled: bool) -> None:
        self._post(lambda: self.machine.client.game_stalled(stalled, monotonic()) if game.is_open else None)

    def finished(self, game: GameNotices, header: Header, notice: Finished) -> None:
        def finish() -> None:
            if game.is_open:
                game.close(notice)
                report = notice.report
                self.seats.complete_seat(header, notice)
                self.machine.client.game_ended(result_of(header, report.winners) if has_result(report) else None)

        self._post(finish)

    def failed(self, error: BaseException) -> None:
        self._error = self._error or error
        self.wake()

    def wake(self) -> None:
        self._post(lambda: None)

    # What the acceptor calls.

    def host_addresses(self) -> tuple[Address, ...] | None:
        if self.machine.host:
            return None
        return self.machine.host_addresses[:1] if self.machine.is_connected else ()

    def room_id(self) -> bytes:
        return self.machine.last.room if self.machine.last else b""

    def let_in(self, caller: Caller) -> None:
        arrival = Arrival(read_introduction(caller.introduction), caller.key, caller.computer_key, caller.host)
        channel = RoomChannel(caller.connection, from_host=False)
        self.machine.admit(channel, arrival)
        self._attach(channel)

    def guessed_wrong(self) -> None:
        self.machine.client.lobby.wrong_guesses += 1
        self._news.set()

    def met_other_release(self, host: str, *, newer: bool) -> None:
        if not self.machine.host or self.machine.private or not self._remarks.take(monotonic()):
            return
        if newer:
            text = Text("Someone at {address} has a newer nodealer. Upgrade yours to let them in.", address=host)
        else:
            text = Text(
                "Someone at {address} seems to have an older nodealer. They must upgrade to join.", address=host
            )
        self.tell(Remark(text))

    def answer_browser(self, request: bytes) -> bytes:
        page = self._node.config.help_page
        return page(request) if page else b""

    async def _run(self, opening: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._loop, self._news = asyncio.get_running_loop(), asyncio.Event()
        self._loop.set_exception_handler(self._loop_failed)
        self._loop.add_reader(self._node.wakeup, self._news.set)
        machine, on_purpose = self.machine, False
        try:
            self._tasks.start(self._acceptor.serve())
            entering = self._tasks.start(self._enter(opening))
            entering.add_done_callback(lambda _: self._news.set())
            await asyncio.sleep(0)
            while not self._step(monotonic()):
                await self._wait_for_news()
            on_purpose = True
        finally:
            self._loop.remove_reader(self._node.wakeup)
            for_good = on_purpose or machine.client.leaving
            machine.close(Parting.LEFT if for_good else Parting.STOPPED, monotonic())
            for game in self.seats.games:
                game.stop()
            if self._announcement:
                self._announcement.close()
            self.saver.close(for_good=for_good)
            await self._let_channels_close()
            await self._tasks.cancel_all()
            self.seats.close()

    async def _wait_for_news(self) -> None:
        """Whatever has just happened may have left work behind, such as a state that was held back."""
        is_behind = any(channel.congested for channel in self._channels)
        self._is_idle = monotonic() > self._active_at + 1.5 * _TICK and not is_behind
        timer = self._loop.call_later(_IDLE_TICK if self._is_idle else _TICK, self._news.set)
        await self._news.wait()
        if self._loop.time() < timer.when() - 0.02:
            self._active_at = monotonic()
        self._is_idle = False
        timer.cancel()

    def _step(self, now: float) -> bool:
        """Returns whether the node is done."""
        self._news.clear()
        machine, seats = self.machine, self.seats
        if self._error:
            raise self._error
        for command in self._node.commands():
            try:
                if isinstance(command, HandToBot):
                    self._node.config = self._node.config.played_by(command.level)
                machine.obey(command, now)
                machine.work(now)
            except Problem as problem:
                self.tell(Refused(problem))
        machine.unattended = isinstance(self._node.config.control, str)
        machine.work(now)
        self.saver.save_if_due(now)
        seats.tidy()
        running = [game for game in seats.games if not game.ended]
        self._acceptor.forwarder.seat = running[-1].listener.local_address() if running else None
        for channel in self._channels:
            channel.keep_alive(now)
        self._announce()
        if machine.addresses_to_call() is not None:
            self._may_search.set()
        return machine.is_done(now) and not any(game.has_player for game in running)

    async def _enter(self, opening: Callable[[], Coroutine[Any, Any, None]]) -> None:
        await opening()
        self._news.set()
        while True:
            if (addresses := self.machine.addresses_to_call()) is None:
                self._may_search.clear()
                await self._may_search.wait()
                continue
            reached, self._dialler.room = None, self.room_id()
            with suppress(Problem):  # whatever answers there now is not our room
                reached = await self._dialler.find_host(addresses, pack(self.machine.introduction()), _LATER_CALL)
            if reached:
                self._connect(reached)
                await asyncio.sleep(0.5)
            if not self.machine.is_connected:
                self.machine.search_failed(monotonic())
                self._news.set()
                await asyncio.sleep(2 if self.machine.host else 0.5)

    def _connect(self, reached: Reached) -> None:
        channel = RoomChannel(reached.connection, from_host=True)
        self.machine.host_addresses, self.seats.host_address = (reached.address,), reached.address
        self.machine.connected(channel, reached.key)
        self._attach(channel)

    def _attach(self, channel: RoomChannel) -> None:
        def receive(message: RoomMessage) -> None:
            self.machine.receive(channel, message, monotonic())
            self._news.set()

        def lost() -> None:
            self.machine.lost(channel, monotonic())
            self._news.set()

        self._channels.add(channel)
        self._tasks.start(channel.run(receive, lost)).add_done_callback(lambda _: self._channels.discard(channel))
        self._news.set()

    async def _let_channels_close(self) -> None:
        deadline = monotonic() + 1
        while self._channels and monotonic() < deadline:
            await asyncio.sleep(0.005)

    def _tell_of_room(self, notice: Notice) -> None:
        if self.machine.host:
            self.tell_addresses()
        self.tell(notice)
        if isinstance(notice, LobbyChanged) and not notice.in_game and not self.machine.private:
            wanted = notice.rules, notice.options, notice.wanted or len(notice.names)
            if wanted != self._warmed_up_for:
                self._warmed_up_for = wanted
                self._loop.call_soon(warm_up, notice)

    def _announce(self) -> None:
        machine, lobby = self.machine, self.machine.last
        if not machine.host:
            self._was_hosting &= not machine.is_connected
            if self._announcement:
                self._announcement.close()
                self._announcement = None
            return
        self.seats.host_address = None
        if lobby and not machine.private and not is_loopback(self._listener.bind):
            from p2p.net.discovery import Announcement  # slow to load, and most nodes never need it

            name, has_code = machine.profile.name, bool(self._code)
            self._announcement = self._announcement or Announcement(self._listener.addresses(), name, has_code)
            self._announcement.update(lobby.game, len(lobby.lineup), in_game=machine.host.in_game)

    def _unproven(self, address: Address) -> None:
        if self.machine.last and self._remarks.take(monotonic()):
            text = Text(
                "What answers at {address} does not know the room's code. It may be an impostor.", address=address
            )
            self.tell(Remark(text))

    def _post(self, work: Callable[[], object]) -> None:
        def run() -> None:
            work()
            self._news.set()

        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(run)

    def _loop_failed(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if error and not isinstance(error, OSError):
            self.failed(error)
        else:
            _log.debug("the event loop reports: %s", context["message"])
