"""What happens when nodealer itself fails, or is stopped while its reader has stopped reading."""

import logging
import signal
import sys
import time

import pytest

from cli.commands import rules
from cli.debug_log import start_log
from tests.cli.running import PATIENCE, start


def test_a_fault_names_the_log_which_has_the_traceback(nodealer, home, monkeypatch):
    monkeypatch.setattr(rules, "rules_text", lambda game: {}[3])
    assert f"(KeyError(3)). Please report it, with the log {home / 'nodealer.log'}" in nodealer("rules").complaint()
    assert "Traceback" in (home / "nodealer.log").read_text()


def test_only_debug_logs_a_run_that_goes_well(nodealer, home):
    nodealer("rules")
    assert not home.exists()
    nodealer("rules", "--debug")
    assert " rules, on Python" in (home / "nodealer.log").read_text()


def test_the_log_stays_small(home):
    start_log(home, "rules", debug=True)
    for _ in range(40):
        logging.getLogger("p2p.net").debug("x" * 100_000)
    assert 0 < sum(file.stat().st_size for file in home.iterdir()) < 1_600_000


def test_a_log_that_cannot_be_written_disturbs_nothing(nodealer, home):
    (home / "nodealer.log").mkdir(parents=True)
    result = nodealer("rules", "--debug")
    assert (result.status, result.err) == (0, "")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="sets the size of a pipe")
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_a_node_whose_reader_has_stopped(home, number, status):
    import fcntl

    with start(home, "play", "spicy", "--auto", "--json") as node:
        try:
            fcntl.fcntl(node.stdout, fcntl.F_SETPIPE_SZ, 4096)
            deadline = time.monotonic() + PATIENCE
            while time.monotonic() < deadline and not _is_full(node.stdout):
                time.sleep(0.1)
            time.sleep(0.5)
            node.send_signal(number)
            assert node.wait(PATIENCE) == status
        finally:
            node.kill()


def _is_full(pipe):
    import fcntl
    import termios

    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder) > 3800
