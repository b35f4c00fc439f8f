"""Evenings with delay, lost connections, splits and crashes. The simulator knows who won each game."""

from collections import Counter

import pytest

from p2p.commands import Shelve, SitOut, Start
from p2p.notices import TallyChanged
from tests.p2p.room.evening import Evening
from tests.soak import SOAK


def mishap(evening):
    dice = evening.dice
    node = dice.choice(evening.nodes)
    match dice.randrange(9):
        case 0 if node.is_running and node.machine.last:
            node.crash(quietly=dice.random() < 0.5)
        case 1 if node.is_running and node.machine.last:
            node.stop()
        case 2:
            for each in evening.nodes:
                each.side = dice.randrange(2)
        case 3 | 4:
            for each in evening.nodes:
                each.side = 0
        case 5 if evening.links:
            link = dice.choice(evening.links)
            for end in (link, link.far_end):
                end.inbox.clear()
                end.inbox.append((0, None))
        case 6 if len(evening.nodes) < 8 and (hosts := [host for host in evening.hosts if not host.side]):
            evening.join(f"Late{len(evening.nodes)}", at=dice.choice(hosts))
        case 7 if node.is_running:
            node.command(SitOut(dice.random() < 0.5))
    if not node.is_running and node.machine.last and dice.random() < 0.3:
        node.resume()


def assert_no_tally_is_wrong(evening):
    for node in evening.running:
        for result in node.machine.tally.changes:
            if result.finished:
                game = evening.games[result.table]
                assert game.is_over
                assert result == game.result


def play_on(evening, rounds):
    for _ in range(rounds):
        for host in evening.hosts:
            host.command(Shelve() if host.lobby and host.lobby.can_shelve else Start())
        evening.run(9)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(300) if SOAK else (0, 1, 2, 5, 181))
def test_after_a_storm_everyone_is_in_a_room_that_plays_on_and_no_tally_is_wrong(seed):
    evening = Evening(seed)
    evening.host("Ola")
    for name in ("Jan", "Ewa", "Adam"):
        evening.join(name)
    evening.run(1)
    evening.longest_delay = 2
    for _ in range(25):
        for host in evening.hosts:
            host.command(Shelve() if evening.dice.random() < 0.2 else Start())
        evening.run(evening.dice.choice([0.25, 0.5, 2, 8]))
        mishap(evening)
        assert_no_tally_is_wrong(evening)

    evening.longest_delay = 0
    for node in evening.nodes:
        node.side = 0
        if not node.is_running and node.machine.last:
            node.resume()
        node.command(SitOut(False))
    evening.run(45)
    play_on(evening, 3)
    before = set(evening.games)
    play_on(evening, 2)
    evening.run(10)
    assert_no_tally_is_wrong(evening)
    rooms = Counter(node.machine.last.host for node in evening.running)
    assert set(rooms) == {host.id for host in evening.hosts}
    for host in evening.hosts:
        members = [node for node in evening.running if node.machine.last.host == host.id]
        assert {member.name for member in host.lobby.members} == {node.lobby.you for node in members}
        assert len({node.tally for node in members}) == 1
        new = [game for id, game in evening.games.items() if id not in before and game.header.computers[0] == host.key]
        assert len(members) == 1 or any(game.is_over for game in new)
    if len(rooms) == 1:
        tally = evening.hosts[0].latest(TallyChanged)
        finished = [game for game in evening.games.values() if game.is_over]
        wins = Counter(game.header.players[game.winner].entry.identity for game in finished)
        assert (tally.games, {each.key: each.wins for each in tally.standings if each.wins}) == (len(finished), wins)
