"""What seats send each other and keep in their journals, besides single messages and evidence."""

from collections.abc import Sequence

from p2p.judge.header import Header
from p2p.judge.message import STEP_KINDS, Kind, Message, read_message
from p2p.wire.encoding import Malformed, pack, unpack

Block = Sequence[Message]  # an element of the chain: all of one step's messages, or all the votes for a ballot

# Messages and evidence are msgpack arrays, so a letter in front tells these apart from them.
BLOCK = b"L"
GO_BACK = b"B"  # only in journals: the height to which the chain was cut


def is_ballot(block: Block) -> bool:
    return block[0].kind is Kind.VOTE


def write_block(block: Block) -> bytes:
    """Version 1's votes quote evidence, so the result may be too large to send. `Gossip` then sends each alone."""
    return BLOCK + pack([message.raw for message in block])


def read_block(header: Header, packet: bytes) -> Block:
    raws = unpack(tuple[bytes, ...], packet[len(BLOCK) :])
    if not 0 < len(raws) <= len(header.players):
        raise Malformed
    block = [read_message(header, raw) for raw in raws]
    kinds, seats = {message.kind for message in block}, [message.seat for message in block]
    if (
        len({message.position for message in block}) > 1
        or seats != sorted(set(seats))
        or not (kinds <= STEP_KINDS or (kinds == {Kind.VOTE} and len({message.body for message in block}) == 1))
    ):
        raise Malformed
    return block
