from contextlib import ExitStack

import pytest

from tests.p2p.live.club import Club


@pytest.fixture
def club(tmp_path):
    with ExitStack() as stack:
        yield Club(tmp_path, stack)
