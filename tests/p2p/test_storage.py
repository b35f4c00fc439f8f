"""The home, the journal and the transcript file."""

import errno
import json
from contextlib import closing
from itertools import chain
from random import Random

import pytest

from engine.text import Problem
from p2p.judge.records import frame
from p2p.storage import stored
from p2p.storage.home import Home
from p2p.storage.journal import Journal
from p2p.storage.transcript import Transcript, check_new

RECORDS = [b"first", b"second" * 20, b"third"]


def reopened(folder, *more):
    with closing(Journal(folder)) as journal:
        records = list(journal.read())
        for record in more:
            journal.append(record)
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
    newer = (tmp_path / "journal").read_bytes().replace(b"journal 3", b"journal 4")
    (tmp_path / "journal").write_bytes(newer)
    with pytest.raises(Problem, match="newer version"):
        reopened(tmp_path)
    assert (tmp_path / "journal").read_bytes() == newer


def test_a_full_disk_is_named_with_the_way_out(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with closing(Journal(tmp_path)) as journal, pytest.raises(Problem, match=r"disk is full.*Free some space"):
        monkeypatch.setattr("os.fsync", full)
        journal.append(b"record")
        journal.sync()


def test_a_record_that_a_killed_node_did_not_sync_is_synced_before_it_can_be_sent_again(tmp_path, monkeypatch):
    reopened(tmp_path, b"unsynced")
    synced = []
    monkeypatch.setattr("p2p.storage.stored.sync", synced.append)
    assert (reopened(tmp_path), len(synced)) == ([b"unsynced"], 1)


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


def test_the_file_follows_any_change_of_the_history_and_counts_those_behind_its_final_part(tmp_path):
    dice, sections, final, rewrites = Random(1), [], b"", 0
    with closing(Transcript(tmp_path / "game", b"header")) as transcript:
        for _ in range(300):
            kept = sections[: dice.randint(max(0, len(sections) - 3), len(sections))]
            sections = kept + [
                [dice.randbytes(dice.randint(1, 40)) for _ in range(2)] for _ in range(dice.randrange(5))
            ]
            transcript.write(sections)
            written = (tmp_path / "game").read_bytes()
            assert written == b"".join(map(frame, [b"header", *chain(*sections)]))
            rewrites += not written.startswith(final)
            assert transcript.rewrites == rewrites
            transcript.finalise(dice.randint(max(0, len(sections) - 3), len(sections)))
            final = written[: transcript.final_size]
    assert 10 < rewrites < 200
