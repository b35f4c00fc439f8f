"""The ways to a table: host one, join one, resume a game, or play again with the same people."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.contract import Seat
from p2p.config import NodeConfig, TableConfig
from p2p.errors import GameInProgress, NoTable
from p2p.judge.header import Games, Header, SeatKind, vouch
from p2p.judge.keys import SeatKeys, new_seed
from p2p.lobby.guest import GuestLobby
from p2p.lobby.host import HostLobby, OwnSeat
from p2p.lobby.roster import Roster
from p2p.net.addresses import DEFAULT_PORT, Address, read_bind, resolve
from p2p.net.handshake import Hello
from p2p.net.listener import Listener
from p2p.net.open_files import raise_open_file_limit
from p2p.node import Node, Tell
from p2p.notices import Listening, Notice, Stopped
from p2p.resume import HeldSeat, find_seat, listen_again, reopen_seats
from p2p.runner import SeatRunner
from p2p.storage.home import SavedSeat
from p2p.storage.journal import Journal
from p2p.storage.stored import writing
from p2p.storage.transcript import check_new
from p2p.wire.wordlist import read_code

Peers = tuple[tuple[Address, ...], ...]


def host(config: NodeConfig, plan: TableConfig, tell: Tell) -> Node:
    return Node(config, tell, partial(_host, plan=plan))


def join(config: NodeConfig, address: Address, code: str | None, games: Games, tell: Tell) -> Node:
    return Node(config, tell, partial(_join, address=address, code=code, games=games))


def resume(
    config: NodeConfig, transcript: Path | None, games: Games, tell: Tell, peers: Sequence[Address] = ()
) -> Node:
    return Node(config, tell, partial(_resume, transcript=transcript, games=games, hints=peers))


def rematch(last: Node, tell: Tell) -> Node:
    """The host opens its door again, for the same people, and a guest waits for that."""

    def run(node: Node) -> None:
        last.wait()
        saved, header = last.saved, last.header
        assert saved and header
        node.config = replace(
            node.config, name=saved.names[saved.seat], bind=saved.bind, port=saved.port, transcript=None
        )
        if saved.seat:
            return _join(node, saved.peers[0][0], saved.code, {header.rules.name: header.rules}, last=saved)
        levels = tuple(bot.level for bot in node.config.home.seats_at(header) if bot.level)
        guests = tuple(
            each.entry.identity for seat, each in enumerate(header.players) if header.run_by[seat] == seat > 0
        )
        plan = TableConfig(header.rules, header.options, len(header.players), code=saved.code, invited=guests)
        return _host(node, replace(plan, private=not guests), levels)

    return Node(last.config, tell, run)


def _host(node: Node, plan: TableConfig, levels: Sequence[str] = ()) -> None:
    plan = replace(plan, code=plan.code and read_code(plan.code))
    seating = Roster(plan)
    with ExitStack() as stack:
        _prepare(node.config)
        listener = _listen(node.config, 0 if plan.private else DEFAULT_PORT, stack)
        taken: list[HeldSeat] = []

        def save(header: Header, peers: Peers, own: dict[Seat, OwnSeat]) -> None:
            node.header = header
            # The host's own seat comes last: once it can be resumed, so can its bots.
            for seat in sorted(own, reverse=True):
                taken.insert(0, _take_seat(node.config, header, seat, own[seat], peers, plan.code, stack))

        HostLobby(node, plan, seating, listener, stack).gather(levels or [plan.level] * plan.bots, save)
        _sit(node, taken)


def _join(node: Node, address: Address, code: str | None, games: Games, *, last: SavedSeat | None = None) -> None:
    """For a rematch, `last` is our seat in the game before, and we wait for the door to open."""
    code = code and read_code(code)
    with ExitStack() as stack:
        _prepare(node.config)
        own = OwnSeat(new_seed(), listen_again(last, None, None, stack) if last else _listen(node.config, 0, stack))
        identity = node.config.home.identity()
        entry = SeatKeys(own.seed).entry(identity)
        hello = Hello(node.config.name, entry, own.listener.addresses(), vouch(identity, SeatKind.PERSON, entry))
        taken: list[HeldSeat] = []

        def save(header: Header, seat: Seat, peers: Peers) -> None:
            node.header = header
            taken.append(_take_seat(node.config, header, seat, own, peers, code, stack))

        while not taken:
            try:
                GuestLobby(node, address, code, hello, games).attend(save)
            except (NoTable, GameInProgress):
                if not last:
                    raise
                time.sleep(0.2)
        _sit(node, taken)


def _resume(node: Node, transcript: Path | None, games: Games, hints: Sequence[Address]) -> None:
    with ExitStack() as stack:
        raise_open_file_limit()
        saved, journal = find_seat(node.config, transcript, games)
        stack.callback(journal.close)
        node.header = Header(saved.header, games)
        held = reopen_seats(node.config, node.header, saved, journal, transcript, stack)
        node.tell(Listening(held[0].listener.addresses()))
        _sit(node, held, resumed=True, hints=[found for hint in hints for found in resolve(hint)])


def _prepare(config: NodeConfig) -> None:
    """Whatever can fail on this computer fails before anyone else is kept waiting."""
    raise_open_file_limit()
    config.home.identity()
    if config.transcript:
        check_new(config.transcript)
    with writing(config.home.folder):
        (config.home.folder / "seats").mkdir(0o700, exist_ok=True)
    check_new(config.home.folder / "seats" / "new")


def _listen(config: NodeConfig, default_port: int, stack: ExitStack) -> Listener:
    return stack.enter_context(
        closing(Listener(read_bind(config.bind), default_port if config.port is None else config.port))
    )


def _take_seat(
    config: NodeConfig, header: Header, seat: Seat, own: OwnSeat, peers: Peers, code: str | None, stack: ExitStack
) -> HeldSeat:
    folder, game, listener = config.home.seat_folder(header, seat), header.rules.name, own.listener
    default = config.home.folder / "games" / f"{time.strftime('%Y-%m-%d')}-{game}-{header.id[:4].hex()}-{seat}.nodealer"
    transcript = None if own.level else (config.transcript or default).resolve()
    journal = stack.enter_context(closing(Journal(folder)))
    saved = SavedSeat(
        folder,
        header.raw,
        game,
        header.names,
        seat,
        own.seed,
        time.time(),
        transcript,
        own.level,
        listener.bind,
        listener.port,
        peers,
        code,
    )
    saved.save()
    return HeldSeat(saved, journal, listener)


def _sit(node: Node, taken: Sequence[HeldSeat], *, resumed: bool = False, hints: Sequence[Address] = ()) -> None:
    """Play the first seat, and run the others as bots, each a whole node with its own thread and sockets."""
    header, troubles = node.header, []
    assert header

    def watch(notice: Notice) -> None:
        if isinstance(notice, Stopped) and notice.problem:
            troubles.append(notice.problem)
            node.stop()

    def run(seat: HeldSeat, bots: Sequence[Node] = ()) -> Callable[[Node], None]:
        return lambda runner: SeatRunner(runner, header, seat[0], bots).play(
            *seat[1:3], resumed=resumed, hints=hints, imported=seat.imported
        )

    bots = [Node(node.config.played_by(str(seat[0].level)), watch, run(seat)) for seat in taken[1:]]
    node.saved = taken[0][0]
    try:
        run(taken[0], bots)(node)
    except BaseException:
        for bot in bots:
            bot.stop()
        raise
    finally:
        for bot in bots:
            bot.wait()
        if troubles:
            raise troubles[0]
