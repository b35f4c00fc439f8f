import pytest

from cli.settings import Settings
from engine.text import Problem
from p2p.storage.home import Home


def test_settings_are_remembered(home):
    settings = Settings(Home(home))
    settings.name, settings.bell, settings.language = "Żaneta", False, "pl"
    settings.save()
    again = Settings(Home(home))
    assert (again.name, again.bell, again.language) == ("Żaneta", False, "pl")


def test_the_name_is_the_login_name_at_first(home, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ola")
    assert Settings(Home(home)).name == "ola"


def test_a_value_of_the_wrong_kind_gives_way_to_the_default(home, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ola")
    home.mkdir()
    (home / "settings.json").write_text('{"version": 1, "name": 7, "bell": "?", "language": []}')
    settings = Settings(Home(home))
    assert (settings.name, settings.bell, settings.language) == ("ola", True, None)


def test_settings_from_a_newer_version_are_refused_but_the_rules_can_still_be_read(home, nodealer):
    home.mkdir()
    (home / "settings.json").write_text('{"version": 2}')
    with pytest.raises(Problem, match="newer version"):
        Settings(Home(home))
    assert nodealer("rules").status == 0
