"""What seats send each other and keep in their journals, besides single messages and evidence."""

from collections.abc import Sequence

from p2p.judge.header import Header
from p2p.judge.message import STEP_KINDS, Kind, Message, read_message
from p2p.wire.encoding import Malformed, pack, unpack

Link = Sequence[Message]  # one link of the chain: a whole step, or all the votes for a ballot

# Messages and evidence are msgpack arrays, so a letter in front tells these apart from them.
LINK = b"L"
GO_BACK = b"B"  # only in journals: the height to which the chain was cut


def is_ballot(link: Link) -> bool:
    return link[0].kind is Kind.VOTE


def write_link(link: Link) -> bytes:
    """The votes of version 1 quote evidence, and may be too large to travel together. Send those one by one."""
    return LINK + pack([message.raw for message in link])


def read_link(header: Header, packet: bytes) -> Link:
    raws = unpack(tuple[bytes, ...], packet[len(LINK) :])
    if not 0 < len(raws) <= len(header.players):
        raise Malformed
    link = [read_message(header, raw) for raw in raws]
    kinds, seats = {message.kind for message in link}, [message.seat for message in link]
    if (
        len({message.position for message in link}) > 1
        or seats != sorted(set(seats))
        or not (kinds <= STEP_KINDS or (kinds == {Kind.VOTE} and len({message.body for message in link}) == 1))
    ):
        raise Malformed
    return link
