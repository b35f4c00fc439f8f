"""`nodealer resume`: return to an unfinished game."""

from dataclasses import replace
from functools import partial

from cli.arguments import Arguments
from cli.commands.games import find_transcript
from cli.commands.player import read_player, run_front_end
from cli.web.phones.saved import has_lendings
from engine.games import GAMES
from p2p.net.addresses import read_invitation
from p2p.start import resume


def run(arguments: Arguments) -> int:
    peers = [read_invitation(typed)[0] for typed in arguments.peers]
    config, settings = read_player(arguments)
    transcript = find_transcript(config.home, arguments.file) if arguments.file else None
    if not transcript and has_lendings(config.home) and all(saved.is_over for saved in config.home.games()):
        config = replace(config, stay=True)  # a lender who had no seat has only the room to return to
    return run_front_end(arguments, partial(resume, config, transcript, GAMES, peers=peers), config, settings)
