"""Ways to bring a simulated table to a certain point, and to speak for a seat that has been altered."""

from functools import partial

from p2p.config import Control
from p2p.judge.ballot import Ballot, Out
from p2p.judge.events import Reason
from p2p.judge.message import Kind, sign
from p2p.judge.rounds import Speaker
from p2p.seat.halts import Grounds
from p2p.seat.packets import write_block
from p2p.seat.status import DropRequest, EncodedPosition
from p2p.wire.encoding import pack
from tests.p2p.simulator.mischief import Mischief
from tests.p2p.simulator.storm import small_world
from tests.p2p.simulator.world import message_in

PERSON = Control.PERSON


def under_way(controls, options=(), cheats=(), **more):
    """Spicy, with the cards dealt and seat 0 to play. `cheats` will play on when they have been convicted."""
    world = small_world("spicy", controls, {"patience": "10", "first": "P0"} | dict(options), **more)
    for seat in cheats:
        world.nodes[seat].make = partial(Mischief, world=world, script={}, accomplices=cheats)
    assert world.run(until=lambda: all(node.shown for node in world.nodes))
    return world


def play(node):
    node.answer(str(node.asked.view.moves()[0]))


def drop(world, voters, *seats, wanted=True):
    for voter in voters:
        for seat in seats:
            world.nodes[voter].machine.drop(seat, wanted, world.now)
        world.nodes[voter].run()


def hand_to_bots(world):
    for node in world.nodes:
        node.control = "normal"
        if node.machine:
            node.machine.chooser.control = "normal"


def outs(node):
    return [(out.seat, out.reason) for out in node.judge.outs]


def convicted(node):
    return {each.seat: each.offence for each in node.report().convictions}


def seen(node, kind):
    return [event for event in node.shown if isinstance(event, kind)]


def sent(world, kind, seat):
    return [each for each in world.wire.values() if each and (each.kind, each.seat) == (kind, seat)]


def lose(world, kind, seats, receivers=None):
    """From now on these seats' messages of this kind do not arrive, nor any block."""

    def tamper(sender, receiver, packet):
        message = message_in(packet)
        lost = packet.startswith(b"L") or (message and message.kind is kind and message.seat in seats)
        return None if lost and (receivers is None or receiver in receivers) else packet

    world.tamper = tamper


def lose_nothing(world):
    world.tamper = lambda sender, receiver, packet: packet


def say(world, seat, position, *content):
    return sign(world.keys[seat].signing, world.header.id, position, seat, *content)


def ballot(voters, *going, reason=Reason.SILENT):
    return Ballot(tuple(voters), tuple(each if isinstance(each, Out) else Out(each, reason) for each in going))


def votes(world, position, ballot):
    return [say(world, seat, position, Kind.VOTE, pack(ballot)) for seat in ballot.voters]


def halt(world, seat, trail, ballot, requests=()):
    grounds = Grounds(tuple(EncodedPosition(*position) for position in trail), tuple(requests))
    return say(world, seat, trail[-1], Kind.HALT, pack(ballot), pack(grounds))


def request(world, seat, *against, height=999):
    return DropRequest.signed(world.keys[seat].signing, world.header, seat, height, against)


def twice(world, seat, position):
    """Evidence of a double signature."""
    return pack(sorted(say(world, seat, position, Kind.MOVE, body).raw for body in (b"a", b"b")))


def two_moves(world, seat):
    """Two sound and different moves for the seat's present turn. Its own node is switched off."""
    node = world.nodes[seat]
    judge, context = node.judge, node.judge.position.context(world.header.id, seat)
    speakers = [Speaker(seat, world.keys[seat], context, move) for move in node.asked.view.moves()[:2]]
    moves = [say(world, seat, judge.position, *judge.round.write(me)) for me in speakers]
    node.crash()
    return moves


def hand(node, *items):
    """Gives it these messages, packets or blocks all at once."""
    for item in items:
        packet = write_block(item) if isinstance(item, list) else getattr(item, "raw", item)
        node.machine.receive(min(node.machine.peers), packet, node.world.now)
    node.run()
