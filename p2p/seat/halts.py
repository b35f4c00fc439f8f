"""Halts, and how a set of them decides at which position a ballot is held and what it says.

A seat that is ready to go on without others stops playing and signs a halt. The halt names the seats that should stay
(the *voters*), and lists the last few positions of the signer's chain (its *trail*). Each voter computes the ballot
from the same halts, so honest voters sign the same one, and no leader is needed.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from engine.contract import Seat
from p2p.judge.ballot import Ballot, Out, read_ballot
from p2p.judge.events import Reason
from p2p.judge.header import Header
from p2p.judge.message import Kind, Message, StepPosition
from p2p.seat.history import History
from p2p.seat.packets import is_ballot
from p2p.seat.status import DropRequest, EncodedPosition
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack, unpack

TRAIL = 2 * limits.SEATS  # positions; a whole shuffle and the ballots after it are shorter
_STRENGTH = {Reason.CONVICTED: 0, Reason.LEFT: 1, Reason.SILENT: 2}


@dataclass(frozen=True)
class Grounds:
    """The second part of a halt message: where its signer stands, and the requests that justify the halt."""

    trail: tuple[EncodedPosition, ...]  # from the last position that everyone acknowledged, to the tip
    requests: tuple[DropRequest, ...]  # every voter's, if a seat is to go out as silent


@dataclass(frozen=True)
class Halt:
    """A halt message that has been decoded and checked."""

    message: Message
    ballot: Ballot
    trail: Sequence[StepPosition]
    requests: Sequence[DropRequest]


def write_halt(history: History, ballot: Ballot, requests: Sequence[DropRequest]) -> tuple[bytes, bytes]:
    trail = history.positions[history.final_height :][-TRAIL:]
    return pack(ballot), pack(Grounds(tuple(EncodedPosition(*position) for position in trail), tuple(requests)))


def read_halt(header: Header, message: Message) -> Halt:
    ballot, rest = message.parts(Kind.HALT, 2)
    grounds = unpack(Grounds, rest)
    trail = [mark.position for mark in grounds.trail]
    halt = Halt(message, read_ballot(ballot, len(header.players)), trail, grounds.requests)
    if message.seat not in halt.ballot.voters or trail[-1:] != [message.position] or len(trail) > TRAIL:
        raise Malformed
    if len(halt.requests) > len(header.players) or not all(request.is_genuine(header) for request in halt.requests):
        raise Malformed
    return halt


@dataclass(frozen=True)
class MeetingPoint:
    """The position at which the voters will vote, which is the last of `path`.

    If `doubted` is not empty, there is none yet: those seats must first send blocks that prove their trails.
    """

    doubted: tuple[Seat, ...] = ()
    path: Sequence[StepPosition] = ()  # from height 0
    forks: Sequence[StepPosition] = ()  # where the chains go after the path, if they part there


def find_meeting_point(history: History, halts: Mapping[Seat, Halt], bad: Collection[StepPosition]) -> MeetingPoint:
    """The furthest position that contradicts nobody's trail. Only the trails in the latest epoch count.

    `bad` are positions whose blocks the judge has refused.
    """
    if doubted := tuple(seat for seat, halt in halts.items() if not _has_valid_trail(history, halt, halts.keys(), bad)):
        return MeetingPoint(doubted)
    epoch = max(halt.trail[-1].epoch for halt in halts.values())
    trails = {seat: halt.trail for seat, halt in halts.items() if halt.trail[-1].epoch == epoch}
    starts = {seat: history.heights[trail[0]] for seat, trail in trails.items()}
    paths = {seat: [*history.positions[: starts[seat]], *trail] for seat, trail in trails.items()}
    longest = max(paths.values(), key=len)
    for height in range(min(starts.values()) + 1, len(longest)):
        branches = {seat: path[height] for seat, path in paths.items() if height < len(path)}
        if len(set(branches.values())) > 1:
            speakers = history.judge.speakers_at.get(longest[height - 1])
            final = {
                branches[seat] for seat in branches if history.acknowledged_aside.intersection(paths[seat][height:])
            }
            doubted = tuple(
                seat
                for seat, branch in branches.items()
                if not _is_step_by(history, branch, speakers)
                # Every seat acknowledged the other branch, so this one is made up.
                or (final and branch not in final)
                # A trail that starts above the fork claims acknowledgements that we have yet to see.
                or (starts[seat] >= height and not final)
            )
            return MeetingPoint(doubted, longest[:height], sorted(set(branches.values())))
    return MeetingPoint(path=longest)


def choose_outs(
    history: History, halts: Mapping[Seat, Halt], meeting: MeetingPoint
) -> tuple[list[Out], tuple[Seat, ...]]:
    """The seats that the ballot removes, each with the strongest reason that is proved.

    Also returns the voters whose halts call a seat convicted when we hold no evidence of it. The judge must be at the
    meeting point.
    """
    judge, unproved = history.judge, []
    proved = [judge.out_for(conviction) for conviction in history.forkers(meeting.forks)]
    for seat, halt in halts.items():
        for out in halt.ballot.outs:
            # After a fork we ignore the convictions that halts name. Going back can cut off the step in which a false
            # message was sent, and the voters might then disagree on whether it is still evidence.
            if out.seat in halts or out.seat not in judge.seats or (meeting.forks and out.reason is Reason.CONVICTED):
                continue
            if judge.upholds(out):
                proved.append(out)
            elif out.reason is Reason.CONVICTED:
                unproved.append(seat)
    proved.sort(key=lambda out: (_STRENGTH[out.reason], out.proof))
    going = [seat for seat in judge.seats if seat not in halts]
    outs = [next((out for out in proved if out.seat == seat), Out(seat, Reason.SILENT)) for seat in going]
    return outs, tuple(dict.fromkeys(unproved))


def _has_valid_trail(history: History, halt: Halt, voters: Collection[Seat], bad: Collection[StepPosition]) -> bool:
    """Whether the trail starts on our chain, keeps what is final on it, and has a signed block for each of its hops."""
    if (start := history.heights.get(halt.trail[0])) is None:
        return False
    if any(
        ours != its for ours, its in zip(history.positions[start : history.final_height + 1], halt.trail, strict=False)
    ):
        return False
    for before, after in zip(halt.trail, halt.trail[1:], strict=False):
        block = history.block_to(after)
        if not block or block[0].position != before or after in bad:
            return False
        if is_ballot(block) and not {vote.seat for vote in block} >= {*voters}:
            return False
    return True


def _is_step_by(history: History, branch: StepPosition, speakers: Sequence[Seat] | None) -> bool:
    """Whether the block that leads to `branch` is a step by these speakers. Two such show who signed twice."""
    block = history.block_to(branch)
    return speakers is None or bool(block and not is_ballot(block) and [each.seat for each in block] == list(speakers))
