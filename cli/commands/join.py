"""`nodealer join`: sit down at a table, or list those on the LAN."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from cli import console
from cli.arguments import Arguments
from cli.commands import wants_full_screen
from cli.commands.player import read_phones, read_player, run_front_end
from cli.phones.links import find_room, read_link
from engine.cleaning import clean
from engine.games import GAMES
from engine.language import _, plural
from engine.text import Problem
from p2p.net.addresses import Address, read_invitation
from p2p.start import join
from p2p.wire.wordlist import read_code

if TYPE_CHECKING:
    from p2p.net.discovery import Found

_SEARCH = 3.0  # seconds


def run(arguments: Arguments) -> int:
    address, pasted_code = (
        _read_address(" ".join(arguments.address), arguments.bind) if arguments.address else (None, None)
    )
    typed_code = arguments.code or pasted_code
    code = read_code(typed_code) if typed_code else None
    config, settings = read_player(arguments)
    if address:
        return run_front_end(arguments, partial(join, config, address, code, GAMES), config, settings)
    if wants_full_screen(arguments):
        from cli.terminal import run_join

        return run_join(config, settings, code, read_phones(arguments, config))
    tables = _find_tables(config.bind)
    if config.sits_out and len(tables) == 1:
        return run_front_end(arguments, partial(join, config, tables[0].address, code, GAMES), config, settings)
    if arguments.json and not (config.stay or config.sits_out):  # such a program would only be refused
        tables = [table for table in tables if not table.in_game]
    _list_tables(_some(tables), arguments.command, as_json=arguments.json)
    return 0


def _read_address(typed: str, bind: str | None) -> tuple[Address, str | None]:
    """The host's address and any code, from the host's own line or from the one that phones are given."""
    link = read_link(typed)
    return find_room(link, bind) if link else read_invitation(typed)


def _find_tables(bind: str | None) -> list[Found]:
    from p2p.net.discovery import find_tables

    return find_tables(bind, _SEARCH)


def _some(tables: list[Found]) -> list[Found]:
    if not tables:
        raise Problem("No table was found on this network. Ask the host for the line that begins 'nodealer join'.")
    return tables


def _list_tables(tables: list[Found], command: str, *, as_json: bool) -> None:
    for table in tables:
        if as_json:
            facts = {"game": table.game, "host": table.host, "players": table.players, "has_code": table.has_code}
            facts["in_game"] = table.in_game
            console.write_json({"type": "table", "address": str(table.address), **facts})
        else:
            console.show(
                plural(
                    "{game}, hosted by {name}, with {count} player so far:",
                    "{game}, hosted by {name}, with {count} players so far:",
                    table.players,
                    game=GAMES[table.game].title if table.game in GAMES else clean(table.game),
                    name=clean(table.host),
                ),
                f"    nodealer {command} {table.address}"
                + (f" --code {_('WORDS')}" if table.has_code else "")
                + (" --stay" if table.in_game and command == "join" else ""),
            )
