"""Which way a packet goes: over a socket, or in memory between the seats of one process."""

import socket
import time
from contextlib import ExitStack, closing

import pytest

from engine.games import GAMES
from p2p.judge.keys import SeatKeys, new_seed
from p2p.net import links
from p2p.net.listener import Listener
from p2p.net.mailbox import Mailbox
from tests.p2p.judge.lockstep import make_header

HOST, BOT, GUEST = range(3)


class Table:
    def __init__(self, stack):
        self._stack, self._keys = stack, [SeatKeys(new_seed()) for _ in range(3)]
        self._header = make_header(GAMES["spicy"], self._keys, {}, bots=[BOT])
        self.seats, self.addresses, self.woken = {}, {}, []

    def sit(self, seat):
        wakeup, _waker = map(self._stack.enter_context, socket.socketpair())
        listener = Listener("127.0.0.1", 0)
        self.addresses[seat] = listener.local_address()
        own = links.Links(
            self._header, seat, self._keys[seat], listener, wakeup.fileno(), lambda: self.woken.append(seat), 0
        )
        self.seats[seat] = self._stack.enter_context(closing(own))
        return own

    def arrivals(self, seat):
        own, deadline = self.seats[seat], time.monotonic() + 30
        while not (arrived := list(own.receive(own.wait(1), 0))):
            assert time.monotonic() < deadline
        return arrived


@pytest.fixture
def table():
    with ExitStack() as stack:
        yield Table(stack)


def test_seats_of_one_process_need_no_address_and_may_start_in_any_order(table):
    table.sit(HOST).send(BOT, b"early", 0)
    table.sit(BOT)
    assert table.arrivals(BOT) == [(HOST, b"early")]
    for packet in (b"one", b"two"):
        table.seats[BOT].send(HOST, packet, 0)
    assert table.woken == [HOST]
    assert table.arrivals(HOST) == [(BOT, b"one"), (BOT, b"two")]


def test_a_seat_of_another_computer_is_reached_only_by_its_address(table):
    host, guest = table.sit(HOST), table.sit(GUEST)
    guest.send(HOST, b"lost", 0)
    guest.dial(HOST, [table.addresses[HOST]], 0)
    guest.send(HOST, b"dialled", 0)
    assert table.arrivals(HOST) == [(GUEST, b"dialled")]
    assert list(host.receive([], 0)) == table.woken == []


def test_a_seat_of_our_computer_that_runs_in_another_process_is_dialled_once_it_has_been_silent(table, monkeypatch):
    monkeypatch.setattr(links, "mailbox_of", lambda key: Mailbox())
    host, _bot = table.sit(HOST), table.sit(BOT)
    host.dial(BOT, [table.addresses[BOT]], 0)
    host.send(BOT, b"lost", 0)
    host.redial_silent(3)
    host.send(BOT, b"dialled", 3)
    assert table.arrivals(BOT) == [(HOST, b"dialled")]


def test_a_mailbox_that_nobody_empties_keeps_only_its_newest_packets():
    mailbox = Mailbox()
    for number in range(1000):
        mailbox.put(HOST, b"%d" % number)
    assert [int(packet) for _seat, packet in mailbox.take()] == list(range(744, 1000))
