"""Windows and Linux at one table. scripts/wine.py runs these, once it has set Wine up."""

import os

import pytest

from tests.cli.running import LOCAL
from tests.processes.nodes import SHORT, Node


def on_windows(room, *arguments):
    home, path = room.folder / "windows", room.folder / "windows.nodealer"
    where = (*LOCAL, "--name", "Żaneta", "--transcript", f"Z:{path}")
    line = ["wine", os.environ["WINDOWS_NODEALER"], *arguments, *where, "--json"]
    room.nodes.append(Node(line, f"Z:{home}", path))
    return room.nodes[-1]


def on_linux(room, *arguments):
    return room.sit(*arguments)


@pytest.mark.parametrize("game", SHORT)
@pytest.mark.parametrize(("hosting", "joining"), [(on_windows, on_linux), (on_linux, on_windows)])
def test_windows_and_linux_end_with_the_same_valid_transcript(room, game, hosting, joining):
    bots = int(game == "spicy")  # one that goes on placing tiles would make a game of Ginny-O long
    host = hosting(room, "host", *SHORT[game], "--players", 2 + bots, "--bots", bots, "--code")
    listening = host.expect("listening")
    guest = joining(room, "join", listening["address"], "--code", listening["code"])
    assert "Żaneta" in room.agree(host.play(), guest.play())["players"]
