"""Work for the first shuffle that a node can do in the lobby, where it would only be waiting."""

from contextlib import suppress

from crypto.cards import card_point
from crypto.shuffle import expect_mix
from engine.contract import Setup
from engine.text import BadOption
from p2p.notices import LobbyChanged


def warm_up(lobby: LobbyChanged) -> None:
    rules = lobby.rules
    players = min(max(lobby.wanted or len(lobby.names), rules.players[0]), rules.players[-1])
    with suppress(BadOption):  # the host hears of that when it starts
        size = len(rules.start(Setup(players, lobby.options, None, coin=0)).deck)
        for index in range(size):
            card_point(index)
        expect_mix(size)
