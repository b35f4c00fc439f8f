import errno
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.text import Problem
from p2p.storage import stored


@dataclass(frozen=True)
class Tally:
    name: str
    wins: tuple[int, ...]


TALLY = Tally("Żaneta", (3, 14))


@pytest.fixture
def path(tmp_path):
    stored.save(tmp_path / "tally.json", 1, TALLY)
    return tmp_path / "tally.json"


def test_a_file_is_read_into_the_type_that_was_saved(path):
    assert stored.load(path, 1, Tally) == TALLY
    assert stored.load(path.with_name("missing"), 1, Tally) is None


def test_a_changed_digit_is_caught(path):
    path.write_text(path.read_text().replace("    14", "    15"))
    with pytest.raises(Problem, match=r"tally\.json is damaged"):
        stored.load(path, 1, Tally)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_another_layout_of_the_same_values_is_no_damage(path, encoding):
    text = json.dumps(json.loads(path.read_text()), indent="\t", sort_keys=True, ensure_ascii=False)
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert stored.load(path, 1, Tally) == TALLY


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[1]",
        "[" * 5000,
        '{"version": "1"}',
        '{"name": "Ola"}',
        '{"name": 7, "wins": []}',
        '{"name": "", "wins": [true]}',
    ],
    ids=lambda content: content[:30],
)
def test_content_of_another_shape_is_damage(path, content):
    path.write_text(content)
    with pytest.raises(Problem, match="is damaged"):
        stored.load(path, 1, Tally)


def test_a_folder_that_refuses_is_asked_once(path, monkeypatch):
    asked = []

    def refuse(name, *_):
        asked.append(name)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    for attempt in (stored.check_writable, lambda path: stored.save(path, 1, TALLY)):
        with pytest.raises(stored.CannotWrite, match=r"tally\.json cannot be written: Permission denied") as caught:
            attempt(path)
        assert "--" not in str(caught.value)
    assert len(asked) == 2


def test_checking_a_place_leaves_nothing_there(tmp_path):
    stored.check_writable(tmp_path / "game")
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_held_for_a_moment_is_still_replaced(path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(errno.EACCES, "Access is denied")] * 2

    def replace_at_last(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_at_last)
    stored.save(path, 1, Tally("Jan", ()))
    assert stored.load(path, 1, Tally) == Tally("Jan", ())
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(("supported", "calls"), [(True, ["full"]), (False, ["full", "fsync"])])
def test_on_macos_a_sync_reaches_the_drive_where_the_file_system_allows(path, monkeypatch, supported, calls):
    made = []

    def fcntl(file, request):
        made.append(request)
        if not supported:
            raise OSError(errno.EINVAL, "Invalid argument")

    with path.open("rb") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"))
        patch.setattr(os, "fsync", lambda handle: made.append("fsync"))
        stored.sync(file)
    assert made == calls
