"""The home, the journal and the transcript file."""

import errno
import json
from contextlib import closing
from functools import partial

import pytest

from engine.text import Problem
from p2p.judge.evidence import Offence
from p2p.storage import stored
from p2p.storage.home import Home
from p2p.storage.journal import Journal
from p2p.storage.transcript import Transcript, check_new
from tests.p2p.simulator.cheater import Cheater, say_it_twice
from tests.p2p.simulator.storm import small_world

RECORDS = [b"first", b"second" * 20, b"third"]


def reopened(folder, *more):
    with closing(Journal(folder)) as journal:
        records = list(journal.read())
        for record in more:
            journal.append(record, sync=False)
    return records


@pytest.mark.parametrize("rubbish", [b"", bytes(200)], ids=["torn", "padded"])
def test_a_journal_cut_at_any_byte_keeps_its_whole_records_and_takes_more(tmp_path, rubbish):
    reopened(tmp_path, *RECORDS)
    whole, counts = (tmp_path / "journal").read_bytes(), []
    for size in range(len(whole) + 1):
        (tmp_path / "journal").write_bytes(whole[:size] + rubbish)
        kept = reopened(tmp_path, b"next")
        assert reopened(tmp_path) == [*RECORDS[: len(kept)], b"next"]
        counts.append(len(kept))
    assert counts == sorted(counts)
    assert counts[-2:] == [2, 3]


def test_a_newer_journal_is_left_as_it_is(tmp_path):
    reopened(tmp_path, *RECORDS)
    newer = (tmp_path / "journal").read_bytes().replace(b"journal 2", b"journal 3")
    (tmp_path / "journal").write_bytes(newer)
    with pytest.raises(Problem, match="newer version"):
        reopened(tmp_path)
    assert (tmp_path / "journal").read_bytes() == newer


def test_a_full_disk_is_named_with_the_way_out(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with closing(Journal(tmp_path)) as journal, pytest.raises(Problem, match=r"disk is full.*Free some space"):
        monkeypatch.setattr("os.fsync", full)
        journal.append(b"record", sync=True)


def test_an_identity_lasts(tmp_path):
    assert Home(tmp_path).identity() == Home(tmp_path).identity() != Home(tmp_path / "other").identity()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("", "damaged"), ("[1]", "damaged"), ('{"version": 1, "seed": "00"}', "damaged"), ('{"version": 2}', "newer")],
)
def test_an_identity_that_cannot_be_read_is_never_replaced(tmp_path, content, complaint):
    (tmp_path / "identity.json").write_text(content)
    with pytest.raises(Problem, match=complaint):
        Home(tmp_path).identity()
    assert (tmp_path / "identity.json").read_text() == content


def test_the_first_of_two_processes_to_make_an_identity_wins(tmp_path):
    for seed in ("first", "second"):
        stored.save(tmp_path / "identity.json", 1, {"seed": seed}, overwrite=False)
    assert [json.loads(path.read_text())["seed"] for path in tmp_path.iterdir()] == ["first"]


def test_another_file_is_never_overwritten_by_a_transcript(tmp_path):
    (path := tmp_path / "notes").write_bytes(b"notes")
    for attempt in (lambda: check_new(path), lambda: Transcript(path, b"header")):
        with pytest.raises(Problem, match="never overwritten"):
            attempt()
    assert path.read_bytes() == b"notes"


def test_the_file_follows_the_history_through_evidence_and_going_back(tmp_path):
    world = small_world("spicy", ["normal"] * 4)
    world.nodes[0].make = partial(Cheater, offence=Offence.DOUBLE_SIGNATURE, speak=say_it_twice(5), deceived=[2])
    honest, sizes = world.nodes[2], []
    with closing(Transcript(tmp_path / "game", world.header.raw)) as transcript:

        def compare(node):
            if node is honest:
                transcript.write(honest.machine.history.sections(to_the_tip=True))
                assert (tmp_path / "game").read_bytes() == honest.transcript()
                sizes.append(len(honest.transcript()))

        world.on_work = compare
        assert world.run(until=lambda: world.is_over([2]))
    assert honest.judge.outs
    assert len(set(sizes)) > 10
