"""`nodealer host`: open a table for others to join."""

from functools import partial

from cli import console
from cli.arguments import Arguments, Usage
from cli.commands.player import read_player, run_front_end
from cli.table_options import check_table, read_pairs
from cli.text.options import short_game
from engine.games import GAMES
from p2p.config import TableConfig
from p2p.start import host
from p2p.wire.wordlist import new_code, read_code


def run(arguments: Arguments) -> int:
    assert arguments.game
    rules, players, bots = GAMES[arguments.game], arguments.players, arguments.bots or 0
    options = read_pairs(rules, arguments.options, short_game(rules) if arguments.short else None)
    reads_orders = arguments.auto is None or arguments.stay or (console.can_draw() and not arguments.json)
    if players is None and not reads_orders:
        players = rules.players[-1]  # nobody is there to type 'start'
    check_table(rules, options, max(1 + bots, rules.players[0]) if players is None else players)
    if players is not None and bots >= players:
        raise Usage("--players counts you and the bots, so it must be more than --bots.")
    code = None if arguments.code is None else read_code(arguments.code) if arguments.code else new_code()
    table = TableConfig(rules, options, players, bots, arguments.level, code)
    config, settings = read_player(arguments)
    return run_front_end(arguments, partial(host, config, table, GAMES), config, settings)
