"""A class's name is enough to find it."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

from engine.games import NAMES

ROOT = Path(__file__).parent.parent
GAME_FOLDERS = [f"engine/{name.replace('-', '_')}/" for name in NAMES]


@pytest.fixture(scope="module")
def classes():
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for package in ("cli", "crypto", "engine", "p2p")
        for path in sorted((ROOT / package).rglob("*.py"))
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef)
    ]


def is_one_for_each_game(paths):
    """Each game may have its own `Pass` or `Ended`. An event's class name is also its name in the JSON lines."""
    return len(paths) == sum(any(path.startswith(folder) for path in paths) for folder in GAME_FOLDERS)


def test_no_two_classes_share_a_name(classes):
    places = defaultdict(list)
    for path, node in classes:
        places[node.name.lstrip("_")].append(path)
    assert places["Judge"] == ["p2p/judge/judge.py"]
    assert {name: paths for name, paths in places.items() if paths[1:] and not is_one_for_each_game(paths)} == {}
