"""Pairs of messages that no honest seat signs. Such a pair convicts on any chain, even if it comes from two files."""

from collections import defaultdict

from engine.contract import Seat
from p2p.judge.ballot import Ballot, read_ballot
from p2p.judge.events import Reason
from p2p.judge.evidence import Offence
from p2p.judge.header import Header
from p2p.judge.message import STEP_KINDS, Kind, Message, Slot
from p2p.judge.versions import version_of
from p2p.wire.encoding import Malformed

# An honest seat signs these before the step ahead of them is acknowledged, so a cheat's fork can cut them off.
_UNACKNOWLEDGED = (Kind.MIX, Kind.MOVE)


def contradiction(header: Header, one: Message, other: Message) -> Offence | None:
    if one.seat != other.seat or one.raw == other.raw:
        return None
    if one.kind in STEP_KINDS and other.kind in STEP_KINDS:
        return Offence.DOUBLE_SIGNATURE if one.position.slot == other.position.slot else None
    if not version_of(header).binds_evidence:
        return None
    first, second = _ballot_in(header, one), _ballot_in(header, other)
    if first and second:
        voters, others = set(first.voters), set(second.voters)
        conflict = one.kind is other.kind if voters == others else not (voters < others or others < voters)
    else:
        conflict = _played_on(header, one, other) or _played_on(header, other, one)
    return Offence.CONFLICTING_VOTES if conflict else None


def _played_on(header: Header, stop: Message, later: Message) -> bool:
    """Whether a seat played on past the position at which it left, abandoned the game, or voted to end the epoch."""
    if later.position.slot <= stop.position.slot:
        return False
    if stop.kind is Kind.LEAVE:
        return later.kind in STEP_KINDS or later.kind is Kind.VOTE
    if stop.kind is Kind.ABANDON:
        return later.kind in STEP_KINDS and later.kind not in _UNACKNOWLEDGED
    ballot = _ballot_in(header, stop)
    return bool(
        stop.kind is Kind.VOTE
        and ballot
        and later.kind in STEP_KINDS
        and later.epoch < version_of(header).epoch_after(stop.epoch, ballot)
        and not (ballot.gives(Reason.CONVICTED) and later.kind in _UNACKNOWLEDGED)
    )


def _ballot_in(header: Header, message: Message) -> Ballot | None:
    if message.kind not in (Kind.VOTE, Kind.HALT) or not message.body:
        return None
    try:
        return read_ballot(message.body[0], len(header.players))
    except Malformed:
        return None


class SignedMessages:
    """What each seat has signed, kept so that a message which contradicts an earlier one is noticed at once."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._steps: dict[Seat, dict[Slot, Message]] = defaultdict(dict)
        self._stops: dict[Seat, dict[object, Message]] = defaultdict(dict)  # leave, abandon, halts and votes

    def __contains__(self, message: Message) -> bool:
        return self._steps[message.seat].get(message.position.slot) == message

    def contradicted_by(self, message: Message) -> Message | None:
        steps, earlier = self._steps[message.seat], list(self._stops[message.seat].values())
        if message.kind not in STEP_KINDS:
            earlier += steps.values()
        elif same_slot := steps.get(message.position.slot):
            earlier.insert(0, same_slot)
        return next((each for each in earlier if contradiction(self._header, each, message)), None)

    def add(self, message: Message) -> None:
        stops = self._stops[message.seat]
        if message.kind in STEP_KINDS:
            self._steps[message.seat].setdefault(message.position.slot, message)
        elif message.kind in (Kind.LEAVE, Kind.ABANDON):
            stops[message.kind] = min(stops.get(message.kind, message), message, key=lambda each: each.position)
        elif version_of(self._header).binds_evidence and (ballot := _ballot_in(self._header, message)):
            stops.setdefault((message.kind, ballot.voters), message)

    def forget(self, message: Message) -> None:
        if message in self:
            del self._steps[message.seat][message.position.slot]
