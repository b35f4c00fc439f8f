"""The step from a room to a table: the host writes a header from the members' offers, and each member checks it."""

from collections.abc import Collection, Sequence

from engine.contract import Rules, Seat
from engine.options import Options
from engine.text import Problem
from p2p.judge.header import Header, Player, RoomReference, write_header, write_settings
from p2p.room.messages import Member, Offer, RoomState
from p2p.wire.names import clean, find_player


def check_size(rules: Rules, players: int) -> None:
    if players not in rules.players:
        raise Problem(
            "{game} is for {low} to {high} players, bots included.",
            game=rules.title,
            low=rules.players[0],
            high=rules.players[-1],
        )


def first_player(names: Sequence[str], typed: str) -> str:
    if (seat := find_player(names, typed)) is None:
        raise Problem(
            "'{name}' cannot start, as nobody here has that name. Choose from: {names}.",
            name=clean(typed[:40]),
            names=", ".join(names),
        )
    return names[seat]


def write_proposal(
    rules: Rules,
    options: Options,
    seats: Sequence[tuple[Member, Offer]],
    computer_keys: dict[bytes, bytes],
    started: int,
    reference: RoomReference,
) -> Header:
    """`computer_keys` has the key of the host's computer first, and then of each other that has a seat."""
    computers = list(computer_keys)
    players = [
        Player(member.name, member.kind, computers.index(member.computer), offer.entry, offer.voucher)
        for member, offer in seats
    ]
    return Header(
        write_header(rules, options, players, list(computer_keys.values()), started, reference), {rules.name: rules}
    )


def check_proposal(header: Header, state: RoomState, seat: Seat, own_keys: Collection[bytes]) -> None:
    """The table must be the one that the room shows, and must credit our computer with exactly the seats that it runs.

    `own_keys` are the signing keys that our computer has offered for this table.
    """
    shown = [member for id in state.lineup if (member := state.member(id))]
    players, ours = header.players, header.players[seat].computer
    is_as_shown = (
        header.version > 1
        and header.room.id == state.room
        and (header.rules.name, write_settings(header.rules, header.options)) == (state.game, state.settings)
        and [(each.name, each.kind, each.entry.identity) for each in players]
        == [(each.name, each.kind, each.key) for each in shown]
        and _grouping([each.computer for each in players]) == _grouping([each.computer for each in shown])
        and len(state.table.peers) == len(players)
    )
    if not is_as_shown:
        raise Problem("The host started another table than the one that it showed. Do not play at it.")
    if any((player.computer == ours) != (player.entry.signing_key in own_keys) for player in players):
        raise Problem("The host's table misstates which seats this computer runs. Do not play at it.")


def _grouping(computers: Sequence[object]) -> list[int]:
    return [computers.index(computer) for computer in computers]
