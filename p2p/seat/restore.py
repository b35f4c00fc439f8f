"""Rebuilding a seat after a restart, from its journal and from transcripts."""

from collections.abc import Iterable
from contextlib import suppress

from p2p.judge.evidence import is_evidence, read_evidence
from p2p.judge.message import STEP_KINDS, Message, read_message
from p2p.seat.chooser import Intent
from p2p.seat.machine import SeatMachine
from p2p.seat.packets import BLOCK, GO_BACK, Block, read_block, write_block
from p2p.wire.encoding import Malformed, pack, unpack

_INTENT = pack(Intent(0, 0, ""))[:1]


def restore(
    machine: SeatMachine, journal: Iterable[bytes], own: Iterable[bytes] = (), imported: Iterable[bytes] = ()
) -> None:
    """For a new machine. Raises `Malformed` for a journal record that `Save` never gave.

    Our `own` transcript fills in for a damaged journal, and an `imported` one for peers who have gone.
    """
    history = machine.history
    for record in journal:
        _recall(machine, record)
        while machine.catch_up(from_journal=True):
            pass
    machine.outbox.clear()
    last = _read_transcript(machine, own)
    history.trust_signed_blocks()
    if last and not history.convictions and machine.judge.version.always_acknowledged:  # it held only final blocks
        history.final_height = max(history.final_height, history.heights.get(history.position_after(last), 0))
    _read_transcript(machine, imported)
    machine.reminders.ask_everyone()


def _recall(machine: SeatMachine, record: bytes) -> None:
    """Applies one record of the journal."""
    history, header = machine.history, machine.header
    if record.startswith(_INTENT):
        machine.chooser.intent = unpack(Intent, record)
    elif record.startswith(GO_BACK):
        history.go_back(unpack(int, record[len(GO_BACK) :]))
        history.judge.restart_step()
    elif record.startswith(BLOCK):
        block = read_block(header, record)
        if block[0].position in history.heights and not history.is_on_chain(block):
            history.extend(block)
    elif is_evidence(record):
        history.receive_evidence(read_evidence(header, record))
    elif (message := read_message(header, record)).kind in STEP_KINDS:
        machine.note_own(message)
        history.recall(message)
    else:
        machine.take(message)
    machine.acks.update()


def _read_transcript(machine: SeatMachine, records: Iterable[bytes]) -> Block:
    """Its records are trusted no more than a peer's packets. Returns its last block, if that is on our chain."""
    last: list[Message] = []
    with suppress(Malformed):
        for record in records:
            machine.take_packet(record, None, 0)
            if not is_evidence(record):
                message = read_message(machine.header, record)
                last = [*(each for each in last if each.position == message.position), message]
            while machine.catch_up():
                pass
        if last:
            machine.take_packet(write_block(last), None, 0)  # as a block, the game's last step can replace a ballot
            return last if machine.history.is_on_chain(last) else ()
    return ()
