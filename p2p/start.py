"""The ways into a room: host one, join one, lend a seat to a phone, or return after a stop."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.contract import Setup
from engine.text import Problem
from p2p.config import Control, NodeConfig, TableConfig
from p2p.errors import BoundToLoopback, NoTable
from p2p.judge.header import Games, Header, write_settings
from p2p.live.rejoin import find_place, game_joined_at
from p2p.live.room_runner import RoomRunner
from p2p.live.without_room import play_without_room
from p2p.net.addresses import DEFAULT_PORT, Address, is_loopback, read_bind, resolve
from p2p.net.listener import Listener
from p2p.net.open_files import raise_open_file_limit
from p2p.node import Node, Tell
from p2p.notices import Listening, Remark
from p2p.room.messages import RoomState
from p2p.room.proposal import check_size
from p2p.storage.home import Home
from p2p.storage.rooms import SavedRoom
from p2p.storage.stored import writing
from p2p.storage.transcript import check_new
from p2p.wire.wordlist import read_code


def host(config: NodeConfig, table: TableConfig, games: Games, tell: Tell) -> Node:
    """`games` are those that the room may go on to."""
    return Node(config, tell, partial(_host, table=table, games=games))


def join(config: NodeConfig, address: Address, code: str | None, games: Games, tell: Tell) -> Node:
    """If this home has a seat in the room's game, as after a crash, the node returns to it."""
    return Node(config, tell, partial(_join, address=address, code=code, games=games))


def resume(
    config: NodeConfig, transcript: Path | None, games: Games, tell: Tell, peers: Sequence[Address] = ()
) -> Node:
    return Node(config, tell, partial(_resume, transcript=transcript, games=games, hints=peers))


def lend(lender: Node, home: Home, name: str, games: Games, tell: Tell) -> Node:
    """A node for a guest's phone, in the lender's room. `home` is the guest's own, and holds their identity."""
    if not (room_access := lender.room_access):
        raise Problem("A seat can be lent only from a room.")
    config = NodeConfig(home, name, Control.PERSON, room_access.bind, 0, stay=True, lender=room_access.computer)
    return join(config, room_access.address, room_access.code, games, tell)


def _host(node: Node, table: TableConfig, games: Games) -> None:
    code, rules = table.code and read_code(table.code), table.rules
    _check_table(table)
    _prepare(node.config)
    with closing(_listen(node.config, 0 if table.private else DEFAULT_PORT)) as listener:
        runner = RoomRunner(node, games, listener, code, id := secrets.token_bytes(32), node.config.name)
        settings = write_settings(rules, table.options)

        async def open_room() -> None:
            runner.machine.private = table.private
            empty = RoomState(secrets.token_bytes(32), id, rules.name, rules.version, settings, table.players or 0)
            room = runner.machine.become_host(empty)
            for _ in range(table.bots):
                room.add_bot(table.level)
            if table.private:
                room.check_lineup()

        runner.run(open_room)


def _join(node: Node, address: Address, code: str | None, games: Games) -> None:
    config, code = node.config, code and read_code(code)
    _prepare(config, may_return=True)
    addresses: list[Address] = []
    try:
        with closing(_listen(config, 0)) as listener:
            runner = RoomRunner(node, games, listener, code, secrets.token_bytes(32), config.name)

            async def call() -> None:
                addresses.extend(await _look_up(address, listener))
                if before := game_joined_at(config, addresses):
                    runner.machine.client.away = before[1].away
                await runner.call_host(addresses, address)

            runner.run(call)
    except NoTable:
        if not (before := game_joined_at(config, addresses)):
            raise
        _resume(node, before[0].transcript, games, ())  # the host has gone, but the game may not have


def _resume(node: Node, transcript: Path | None, games: Games, hints: Sequence[Address]) -> None:
    raise_open_file_limit()
    config = node.config
    with ExitStack() as stack:
        seat, room = find_place(config, transcript, games, lambda problem: node.tell(Remark(problem.text)))
        if seat:
            stack.callback(seat[1].close)
        hints = [found for hint in hints for found in resolve(hint)]
        if not room:
            assert seat
            return play_without_room(node, Header(seat[0].header, games), *seat, transcript, hints)
        saved, store = room[0], stack.enter_context(closing(room[1]))
        listener = stack.enter_context(closing(_listen_again(config, saved)))
        runner = RoomRunner(node, games, listener, saved.code, saved.member, saved.name)

        async def come_back() -> None:
            node.tell(Listening(listener.addresses(), saved.code if config.stay else None, saved.private))
            runner.saver.restore(store, saved, time.monotonic())
            runner.machine.host_addresses = (*hints, *saved.host_addresses)
            if seat:
                header, runner.seats.hints = Header(seat[0].header, games), hints
                runner.seats.hold_again(header, *seat, transcript)
                runner.machine.client.resume(header, saved.read_state())

        return runner.run(come_back)


async def _look_up(address: Address, listener: Listener) -> list[Address]:
    addresses = [address] if address.ip else await asyncio.to_thread(resolve, address)
    if is_loopback(listener.bind) and not (addresses := [each for each in addresses if is_loopback(each.host)]):
        raise BoundToLoopback("Bound to loopback, a node cannot reach {address}.", address=address)
    return addresses


def _check_table(table: TableConfig) -> None:
    rules = table.rules
    if table.players is not None:
        check_size(rules, table.players)
    if table.bots >= (seats := table.players or rules.players[-1]):
        raise Problem("That is too many bots for a table of {seats}, with you at it. Ask for fewer.", seats=seats)
    rules.start(Setup(table.players or rules.players[0], table.options, None, coin=0))


def _prepare(config: NodeConfig, *, may_return: bool = False) -> None:
    """Whatever can fail on this computer fails before anyone else is kept waiting."""
    raise_open_file_limit()
    config.home.identity()
    if path := config.transcript:
        unfinished = (saved.transcript for saved in config.home.games() if not saved.is_over)
        if not (may_return and path.resolve() in unfinished):
            check_new(path)
    with writing(config.home.folder):
        (config.home.folder / "seats").mkdir(0o700, exist_ok=True)
    check_new(config.home.folder / "seats" / "new")


def _listen(config: NodeConfig, default_port: int) -> Listener:
    return Listener(read_bind(config.bind), default_port if config.port is None else config.port)


def _listen_again(config: NodeConfig, room: SavedRoom) -> Listener:
    """As it was, if that can be."""
    config = replace(config, bind=config.bind or room.bind)
    with suppress(Problem):
        return _listen(config, room.port)
    return _listen(config, 0)
