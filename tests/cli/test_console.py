"""Standard streams as each system has them."""

import json
import os
import subprocess
import sys

import pytest

from tests.cli.running import LOCAL, NODEALER, PATIENCE, environment

pytestmark = pytest.mark.slow
GAME = ("play", "spicy", "--bots", "1", "--set", "worlds-end=2", "--name", "Żółć", "--set", "first=Żółć", *LOCAL)


def played(home, *arguments, typed=None, stdout=subprocess.PIPE, **more):
    source = {"input": typed} if typed else {"stdin": subprocess.DEVNULL}
    streams = {"stdout": stdout, "stderr": subprocess.PIPE, **source}
    done = subprocess.run([NODEALER, *GAME, *arguments], env=environment(home, **more), timeout=PATIENCE, **streams)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.mark.parametrize(
    ("encoding", "variables"),
    [("utf-8", {"LC_ALL": "C"}), ("iso-8859-2", {"PYTHONIOENCODING": "iso-8859-2"})],
    ids=["by default", "as the locale says"],
)
def test_piped_text_is_read_in_the_encoding_that_it_is_written_in(home, encoding, variables):
    typed = ("stół\nsay gęś\n" + "pasuję\n" * 20).encode(encoding)
    shown = played(home, typed=typed, **variables).decode(encoding)
    assert "gęś" in shown
    assert "Żółć passes." in shown
    assert "is not a move" not in shown


def test_json_is_utf_8_whatever_the_locale(home):
    typed = '{"move": "pasuję"}\n'.encode() * 20
    lines = map(json.loads, played(home, "--json", typed=typed, PYTHONIOENCODING="iso-8859-2").splitlines())
    assert "Żółć passes." in " ".join(line.get("text", "") for line in lines)


def test_the_null_device_is_no_terminal(home):
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        played(home, "--auto", stdout=nowhere)
    question = "import sys; from cli.console import is_terminal; print(is_terminal(sys.stdin))"
    assert subprocess.check_output([sys.executable, "-c", question], stdin=subprocess.DEVNULL).strip() == b"False"
