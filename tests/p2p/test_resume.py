"""Which seats a resume takes, and which files it writes on."""

import os
import shutil
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.games import GAMES
from engine.text import Problem
from p2p.config import Control, NodeConfig
from p2p.evening.openings import open_again
from p2p.evening.reopening import reopen
from p2p.judge.header import Header
from p2p.judge.records import frame, read_records
from p2p.net.listener import Listener
from p2p.storage.games import Outcome, SavedGame, SavedSeat, table_name
from p2p.storage.home import Home
from p2p.storage.journal import Journal
from tests.p2p.judge.lockstep import Lockstep

LOOPBACK = SimpleNamespace(listen=lambda port: Listener("127.0.0.1", 0))
FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "v1" / "home"
OUTCOME = Outcome("valid", (1, 0), (0,), ())


@pytest.fixture
def home(tmp_path):
    """Ola's unfinished game against her bot."""
    return Home(shutil.copytree(FIRST_RELEASE, tmp_path / "home"))


def add_table(home, seats, started):
    """Another game, of two people, with these of its seats kept in the home."""
    table = Lockstep("spicy", 2, {})
    header, added = table.header, []
    for seat in seats:
        folder = home.folder / "seats" / f"{table_name(header.id)}-{seat}"
        saved = SavedGame(folder, header.raw, "spicy", header.names, started, home.folder / folder.name)
        added.append(replace(saved, seed=table.keys[seat].seed, party=seat, seats=(SavedSeat(seat),), peers=((), ())))
    for saved in added:
        saved.save()
        saved.transcript.write_bytes(frame(header.raw))
        Journal(saved.folder).close()
        os.utime(saved.folder / "journal", (started, started))
    return added


def resumed(home, transcript=None, name=None):
    config = NodeConfig(home, name or "Ola", Control.PROGRAM, "127.0.0.1", 0, name_is_given=bool(name))
    game = open_again(config, GAMES, transcript, (), lambda remark: None).game
    held = reopen(home, Header(game.header, GAMES), game, LOOPBACK, transcript)
    held.files.close()
    return held


def folder_of(held):
    return held.parties[0].saved.folder


def test_a_name_picks_that_players_seat_of_two_at_one_table(home):
    seats = add_table(home, [0, 1], 2**32)
    for saved in seats:
        name = saved.names[saved.party].upper()
        assert folder_of(resumed(home, name=name)) == saved.folder
        assert [folder_of(resumed(home, each.transcript, name)) for each in seats] == [saved.folder] * 2


def test_a_name_picks_that_players_game_though_anothers_is_later(home):
    [ola] = home.games()
    [later] = add_table(home, [1], 2**32)
    assert (folder_of(resumed(home)), folder_of(resumed(home, name="Ola"))) == (later.folder, ola.folder)


def test_a_name_never_takes_the_other_seat_when_its_own_is_taken_or_finished(home):
    first, _ = add_table(home, [0, 1], 2**32)
    with closing(Journal(first.folder)), pytest.raises(Problem, match="another nodealer"):
        resumed(home, name=first.names[0])
    first.finish(OUTCOME)
    with pytest.raises(Problem, match=f"{first.names[0]} has no unfinished game"):
        resumed(home, name=first.names[0])


def test_a_name_never_takes_the_only_seat_of_a_home_from_another_name(home):
    [saved] = home.games()
    for file in (None, saved.transcript):
        with pytest.raises(Problem, match=r"Bob has no .*under the name that you played with"):
            resumed(home, file, "Bob")


def test_a_damaged_latest_game_is_named_and_an_older_one_does_not_stand_in(home):
    [ola] = home.games()
    [later] = add_table(home, [0], 2**32)
    (later.folder / "seat.json").write_text("")
    for transcript in (None, later.transcript):
        with pytest.raises(Problem, match=f"{later.folder.name}.seat.json is damaged"):
            resumed(home, transcript)
    assert folder_of(resumed(home, ola.transcript)) == ola.folder


def test_a_bot_that_has_finished_comes_back_while_its_host_has_not(home):
    host, bot = (party.saved for party in resumed(home).parties)
    bot.finish(OUTCOME)
    assert list(resumed(home).seats) == [0, 1]
    host.finish(OUTCOME)
    assert list(resumed(home, host.transcript).seats) == [0]


@pytest.mark.parametrize(
    ("name", "more", "own_is_there"),
    [("theirs", [], True), ("theirs", [b"news"], False), ("2026-12-25-spicy-16e8c88e-1.nodealer", [], False)],
    ids=["ours is there", "it knows more", "it is named for another seat"],
)
def test_another_players_transcript_is_imported_and_never_adopted(home, tmp_path, name, more, own_is_there):
    [saved] = home.games()
    with saved.transcript.open("rb") as file:
        records = [*read_records(file), *more]
    (theirs := tmp_path / name).write_bytes(b"".join(map(frame, records)))
    if not own_is_there:
        saved.transcript.unlink()
    held = resumed(home, theirs)
    assert list(held.imported) == records[1:]
    assert held.parties[0].saved.transcript == home.games()[0].transcript == saved.transcript


def test_our_own_transcript_is_followed_to_where_it_was_moved(home, tmp_path):
    moved = home.games()[0].transcript.rename(tmp_path.resolve() / "moved")
    assert resumed(home, moved).parties[0].saved.transcript == home.games()[0].transcript == moved


def test_a_ruined_transcript_is_set_aside(home):
    [saved] = home.games()
    saved.transcript.write_bytes(bytes(9000))
    assert resumed(home, saved.transcript).parties[0].saved.transcript == saved.transcript
    assert {path.name: path.read_bytes() for path in home.folder.glob("games/*")} == {
        f"{saved.transcript.name}.damaged-1": bytes(9000)
    }


def test_another_games_transcript_keeps_the_place_that_it_has_taken(home):
    [ola] = home.games()
    [other] = add_table(home, [0], 1)
    replace(other, transcript=other.transcript.replace(ola.transcript)).save()
    assert resumed(home).parties[0].saved.transcript.name == f"{ola.transcript.stem}-1.nodealer"
    assert ola.transcript.read_bytes() == frame(other.header)


@pytest.mark.parametrize("deletions", [1, 2])
def test_a_table_that_never_began_is_not_resumed_after_a_crash_while_it_was_deleted(home, monkeypatch, deletions):
    [ola] = home.games()
    [called_off] = add_table(home, [0], 2**32)
    scandir, unlink, left = os.scandir, os.unlink, iter(range(deletions))

    def unlink_or_crash(*arguments, **more):
        if next(left, None) is None:
            raise KeyboardInterrupt
        unlink(*arguments, **more)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        # Windows lists the journal first, and other systems may.
        patch.setattr(os, "scandir", lambda folder: nullcontext(sorted(scandir(folder), key=lambda each: each.name)))
        patch.setattr(os, "unlink", unlink_or_crash)
        called_off.delete()
    assert ([game.folder for game in home.unfinished()], home.problems()) == ([ola.folder], {})
