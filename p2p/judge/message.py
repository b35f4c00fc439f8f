"""The signed message: all that seats say to each other, and all that a transcript holds after its header."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from crypto.hashing import digest
from crypto.signing import SIGNATURE_SIZE, SigningKey, is_signed
from p2p.judge.header import Header
from p2p.wire import limits
from p2p.wire.encoding import Bytes32, Bytes64, Malformed, pack, unpack

_SIGNATURE_FIELD = len(pack(bytes(SIGNATURE_SIZE)))


class Kind(StrEnum):
    KEY = "key"
    MIX = "mix"
    SHARES = "shares"
    CLAIM = "claim"
    YIELD = "yield"
    WAIT = "wait"
    MOVE = "move"
    OPEN = "open"
    BLIND = "blind"
    END = "end"
    CARD_KEY = "card-key"
    # The rest stand outside the steps.
    VOTE = "vote"
    LEAVE = "leave"
    HALT = "halt"
    ABANDON = "abandon"
    ACK = "ack"
    STATUS = "status"
    REFUSAL = "refusal"  # only in the journals of version 1


STEP_KINDS = frozenset(takewhile(lambda kind: kind is not Kind.VOTE, Kind))
Slot = tuple[int, int]  # a position's epoch and step without its hash, so both sides of a fork have the same slot


class StepPosition(NamedTuple):
    """A point in one particular chain. Each carried ballot starts an epoch, and steps count from 0 within it."""

    epoch: int
    step: int
    history: bytes  # the hash of the transcript so far

    @property
    def slot(self) -> Slot:
        return self.epoch, self.step

    def context(self, table: bytes, seat: int) -> bytes:
        """What binds a proof to one seat at one step of one table."""
        return digest("context", table, self.epoch, self.step, seat, self.history)

    def after_step(self, messages: Sequence["Message"]) -> "StepPosition":
        return StepPosition(
            self.epoch, self.step + 1, digest("history", self.history, *(each.raw for each in messages))
        )

    def after_ballot(self, epoch: int, vote: "Message") -> "StepPosition":
        """The hash takes the ballot alone, so that every voter's vote leads to the same position."""
        return StepPosition(epoch, 0, digest("history", self.history, *vote.body))


@dataclass(frozen=True)
class Message:
    """What one seat signed at one position of one table. `kind` says what the parts of `body` are."""

    table: Bytes32
    epoch: int
    step: int
    seat: int
    history: Bytes32
    kind: Kind
    body: tuple[bytes, ...]
    signature: Bytes64

    @cached_property
    def raw(self) -> bytes:
        return pack(self)

    @cached_property
    def position(self) -> StepPosition:
        return StepPosition(self.epoch, self.step, self.history)

    @property
    def context(self) -> bytes:
        return self.position.context(self.table, self.seat)

    def parts(self, kind: Kind, count: int) -> tuple[bytes, ...]:
        if self.kind is not kind or len(self.body) != count:
            raise Malformed
        return self.body


def sign(key: SigningKey, table: bytes, position: StepPosition, seat: int, kind: Kind, *body: bytes) -> Message:
    fields = (table, position.epoch, position.step, seat, position.history, kind, body)
    unsigned = pack((*fields, bytes(SIGNATURE_SIZE)))[:-_SIGNATURE_FIELD]
    return Message(*fields, key.sign("message", unsigned))


def read_message(header: Header, raw: bytes) -> Message:
    """Raises `Malformed` for anything that a seat at this table did not sign. That convicts nobody."""
    message = unpack(Message, raw)
    # Whatever can be evidence must be small enough for two to fit in a record.
    quotes = message.kind is Kind.STATUS or (header.version == 1 and message.kind in (Kind.VOTE, Kind.HALT))
    if (
        len(raw) > (limits.PACKET_BYTES if quotes else limits.MESSAGE_BYTES)
        or message.table != header.id
        or message.seat >= len(header.players)
    ):
        raise Malformed
    key = header.players[message.seat].entry.signing_key
    if not is_signed(key, "message", raw[:-_SIGNATURE_FIELD], message.signature):
        raise Malformed
    vars(message)["raw"] = raw  # saves encoding it again
    return message
