import json

import pytest

from cli.settings import Settings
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


def written(home, content):
    home.mkdir()
    (home / "settings.json").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return Settings(Home(home))


@pytest.mark.parametrize(
    ("key", "value", "meant"),
    [
        *(("bell", value, False) for value in (False, "false", "No", "off", 0, "nie")),
        *(("bell", value, True) for value in (True, "yes", 1, None)),
        *(("language", value, "pl") for value in ("PL", "pl_PL.UTF-8", "pl-PL", "Polski", "polish")),
        ("language", "", None),
        ("Language", "English", "en"),
        ("name", " Ola ", "Ola"),
    ],
)
def test_a_value_is_understood_as_people_write_it(home, key, value, meant):
    settings = written(home, {key: value})
    assert (getattr(settings, key.lower()), settings.problems) == (meant, [])


@pytest.mark.parametrize(
    ("key", "value"), [("name", 7), ("name", "O" * 99), ("bell", "?"), ("language", "de"), ("langauge", "pl")]
)
def test_any_other_value_is_reported_and_kept_while_the_default_stands_in(home, monkeypatch, key, value):
    monkeypatch.setenv("LOGNAME", "ola")
    settings = written(home, {"version": 1, key: value})
    assert (settings.name, settings.bell, settings.language) == ("ola", True, None)
    [problem] = settings.problems
    assert f'settings.json: "{key}": ' in str(problem)
    settings.save()
    assert json.loads((home / "settings.json").read_text())[key] == value


def test_a_new_choice_replaces_a_value_that_was_not_understood(home):
    settings = written(home, {"version": 1, "language": "de"})
    settings.language = "pl"
    settings.save()
    assert (Settings(Home(home)).language, Settings(Home(home)).problems) == ("pl", [])


@pytest.mark.parametrize(("content", "complaint"), [(b'{"version": 2}', "newer version"), (b'{"name": ', "damaged")])
def test_a_file_that_cannot_be_read_is_named_and_kept_and_stops_no_command(home, nodealer, content, complaint):
    settings = written(home, content)
    settings.name = "Jan"
    settings.save()
    assert (home / "settings.json").read_bytes() == content
    result = nodealer("rules")
    assert result.status == 0
    assert "settings.json" in result.err
    assert complaint in result.err
