"""Who moves, when several seats may, as when one can play a card and the others can challenge the last one.

All of them speak in one round. A seat that wants to move sends a *claim*, which holds only its move's priority. One
that does not sends `wait` if the rules let it, or *yields* to another seat's claim, which it quotes. The seat with the
highest claim makes its move in the next round, so a losing move is never revealed.
"""

from collections.abc import Callable

from engine.contract import Ask, Priority, Seat
from p2p.judge.evidence import Cheating, Offence
from p2p.judge.message import Kind, Message
from p2p.judge.rounds import Content, Round, Rounds, Speaker, Task


def race(ask: Ask, read_quote: Callable[[bytes], Message]) -> Rounds[tuple[Seat, Priority] | None]:
    """The seat that won the right to move and the priority that it claimed, or None if nobody claimed."""

    def write(me: Speaker) -> Content:
        if me.move is None:
            assert me.claim
            return Kind.YIELD, me.claim.raw
        return (Kind.CLAIM, bytes([me.move.priority])) if me.move.priority else (Kind.WAIT,)

    def read(message: Message) -> Priority:
        choices = ask.choices.get(message.seat, ())
        if message.kind is Kind.YIELD:
            claim = read_quote(*message.parts(Kind.YIELD, 1))
            if claim.kind is Kind.CLAIM and claim.position == message.position and claim.seat != message.seat:
                read(claim)
                return Priority.WAIT
        elif message.kind is Kind.WAIT:
            message.parts(Kind.WAIT, 0)
            if Priority.WAIT in choices:
                return Priority.WAIT
        else:
            [claimed] = message.parts(Kind.CLAIM, 1)
            if claimed in [bytes([priority]) for priority in choices if priority]:
                return Priority(claimed[0])
        raise Cheating(Offence.FALSE_CLAIM)

    claims = yield Round(Task.MOVE, sorted(ask.choices), write, read, Offence.FALSE_CLAIM, ask)
    best = max(ask.choices, key=lambda seat: claims[seat])  # of equals, the first in the ask's order
    return (best, claims[best]) if claims[best] else None
