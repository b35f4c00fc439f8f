from contextlib import ExitStack, closing

import pytest

from tests.processes.namespaces import Lan
from tests.processes.nodes import Room


@pytest.fixture
def room(tmp_path):
    with closing(Room(tmp_path)) as room:
        yield room


@pytest.fixture
def make_lan(room):
    with ExitStack() as stack:
        yield lambda *arguments, **weather: stack.enter_context(closing(Lan(*arguments, **weather)))
        room.close()
