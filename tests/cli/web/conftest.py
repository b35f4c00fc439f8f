from contextlib import closing

import pytest

from tests.cli.web.hosting import Hosting
from tests.processes.nodes import Room


@pytest.fixture
def hosting(tmp_path, caplog):
    with closing(Hosting(tmp_path)) as hosting:
        yield hosting
    assert not [record.getMessage() for record in caplog.get_records("call") if record.name == "p2p.log"]


@pytest.fixture
def room(tmp_path):
    with closing(Room(tmp_path)) as room:
        yield room
