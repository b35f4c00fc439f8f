import signal

import pytest

from cli.main import main
from cli.text.language import set_language
from tests.cli.running import Result
from tests.p2p.judge.lockstep import Lockstep


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def nodealer(home, capsys, monkeypatch):
    """Runs a command in this process."""
    monkeypatch.setenv("NODEALER_HOME", str(home))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("COLUMNS", "80")
    handler = signal.getsignal(signal.SIGTERM)
    yield lambda *arguments: Result(main([str(each) for each in arguments]), *capsys.readouterr())
    signal.signal(signal.SIGTERM, handler)
    set_language("en")


@pytest.fixture(scope="session")
def spicy_game():
    return Lockstep("spicy", 2, {"worlds-end": "6", "open-hands": "yes"}).play()


@pytest.fixture
def spicy_file(spicy_game, tmp_path):
    (path := tmp_path / "spicy.nodealer").write_bytes(spicy_game.transcript)
    return path


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"terminal", "played"} & set(item.fixturenames) or item.path.name in (
            "test_prompt.py",
            "test_real_tables.py",
        ):
            item.add_marker(pytest.mark.slow)
