from contextlib import closing

import pytest

from tests.processes.nodes import Room


@pytest.fixture
def room(tmp_path):
    with closing(Room(tmp_path)) as room:
        yield room
