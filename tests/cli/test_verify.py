import pytest

from cli.commands import verify
from p2p.judge.message import Kind
from p2p.judge.rounds import Task
from tests.p2p.judge.lockstep import Lockstep, transcript_of


@pytest.fixture
def cut_file(spicy_sitting, tmp_path):
    (path := tmp_path / "cut.nodealer").write_bytes(transcript_of(spicy_sitting.records[:4])[:-5])
    return path


@pytest.fixture
def cheat_file(tmp_path):
    lockstep = Lockstep("spicy", 2).play(until=lambda table: table.round.task is Task.SHUFFLE)
    lockstep.records.append(lockstep.sign(0, Kind.MIX, b"no proof").raw)
    (path := tmp_path / "cheat.nodealer").write_bytes(lockstep.transcript)
    return path


def test_a_finished_game_is_valid_and_needs_no_home(nodealer, spicy_sitting, spicy_file, home):
    result, report = nodealer("verify", "--json", spicy_file), spicy_sitting.verify()
    assert result.status == 0
    assert result.lines == [
        {
            "file": str(spicy_file),
            "verdict": "valid",
            "game": "spicy",
            "players": ["P0", "P1"],
            "scores": list(report.scores),
            "winners": list(report.winners),
            "steps": report.steps,
            "out": [],
        }
    ]
    assert not home.exists()


def test_an_unfinished_game_names_who_was_to_speak(nodealer, cut_file):
    result = nodealer("verify", cut_file)
    assert result.status == 3
    assert "Scores so far: P0 0, P1 0." in result.out
    assert "Next to speak: P0" in result.out


def test_a_cheat_is_named_with_the_step_and_the_deed(nodealer, cheat_file):
    result = nodealer("verify", "--json", cheat_file)
    (line,) = result.lines
    assert (result.status, line["verdict"], line["culprit"]) == (4, "cheat", 0)
    assert f"At step {line['step']}, P0 cheated: {line['reason']}." in nodealer("verify", cheat_file).out


def test_a_damaged_file_names_the_place_and_no_player(nodealer, spicy_file):
    content = bytearray(spicy_file.read_bytes())
    content[len(content) // 2] ^= 1
    spicy_file.write_bytes(content)
    result = nodealer("verify", "--json", spicy_file)
    (line,) = result.lines
    assert (result.status, line["verdict"]) == (1, "invalid")
    assert "at byte" in line["reason"]
    assert "culprit" not in line


def test_a_missing_file_is_invalid_and_the_others_are_still_checked(nodealer, tmp_path, spicy_file):
    result = nodealer("verify", tmp_path / "absent", "--json", tmp_path, spicy_file)
    assert [line["verdict"] for line in result.lines] == ["invalid", "invalid", "valid"]


def test_the_status_is_that_of_the_worst_file(nodealer, spicy_file, cut_file, cheat_file):
    assert nodealer("verify", cut_file, spicy_file).status == 3
    assert nodealer("verify", cheat_file, cut_file).status == 4
    assert nodealer("verify", cheat_file, __file__).status == 1


def test_a_star_is_expanded_where_the_shell_does_not(nodealer, spicy_file, cut_file):
    lines = nodealer("verify", "--json", spicy_file.parent / "*.nodealer").lines
    assert [line["file"] for line in lines] == [str(cut_file), str(spicy_file)]


def test_several_processes_say_what_one_says(nodealer, spicy_file, cut_file, cheat_file, monkeypatch):
    command = ("verify", "--lang", "pl", spicy_file, cut_file, cheat_file)
    alone = nodealer(*command)
    monkeypatch.setattr(verify, "cores", lambda: 2)
    monkeypatch.setattr(verify, "_WORTH_A_PROCESS", 1)
    assert nodealer(*command) == alone
