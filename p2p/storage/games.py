"""What a home keeps of one game, in seats/TABLE-PARTY/.

seat.json      the header, the seed of the party's secrets, who plays its seats, and where everyone listens
journal, lock  see `journal.py`
outcome.json   how it ended

The second release kept a folder for every seat, and a phone's in guests/ID/seats/.
"""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from crypto.hashing import digest
from engine.contract import Seat
from engine.text import Problem
from p2p.judge.header import Party
from p2p.judge.keys import SEED_SIZE, PartyKeys
from p2p.judge.verify import Report
from p2p.net.addresses import Address
from p2p.storage import stored
from p2p.storage.journal import is_unused
from p2p.storage.transcript import is_transcript_of

VERSION = 2

Seed = Annotated[str, Meta(pattern=rf"^([0-9a-f]{{2}}){{{SEED_SIZE}}}\Z")]
GuestId = Annotated[str, Meta(pattern=r"^[0-9a-f]{1,32}\Z")]


@dataclass(frozen=True)
class SavedSeat:
    """Who plays one of a party's seats: a guest, a bot of some level, or else the home's owner."""

    seat: Seat
    guest: GuestId | None = None
    level: str | None = None


class _GameFile(Struct):
    """`SavedGame` as seat.json spells it."""

    header: Annotated[str, Meta(pattern=r"^([0-9a-f]{2})+\Z")]
    game: str
    names: tuple[str, ...]
    seed: Seed | None
    started: Annotated[float, Meta(ge=0, lt=2**34)]
    transcript: Annotated[str, Meta(pattern=r"^[^\x00]+\Z")] | None  # inside the home, it is relative to that
    bind: str
    port: Annotated[int, Meta(ge=0, lt=2**16)]
    peers: tuple[tuple[Address, ...], ...]
    code: str | None
    party: Annotated[int, Meta(ge=0)] = 0
    seats: tuple[SavedSeat, ...] = ()
    order: int = 0
    scores: tuple[int, ...] = ()
    # Version 1 has these two in place of the four above.
    seat: Annotated[int, Meta(ge=0)] | None = None
    level: str | None = None


@dataclass(frozen=True)
class Outcome:
    """How a game ended for a party, kept so that listing games needs no verifying."""

    verdict: str
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]
    out: tuple[Seat, ...]
    abandoned: bool | None = None  # version 1 does not say, and gives such a game a winner


def outcome_of(report: Report, leavers: tuple[Seat, ...] = ()) -> Outcome:
    out = sorted({each.seat for each in report.outs}.union(leavers))
    return Outcome(report.verdict, report.scores, report.winners, tuple(out), report.abandoned)


@dataclass(frozen=True)
class SavedGame:
    """All that a party needs to return to its game, besides the journal. A game that was only watched has no seed."""

    folder: Path
    header: bytes
    game: str
    names: tuple[str, ...]
    started: float  # seconds since 1970
    transcript: Path | None  # a bot that is a party of its own writes none
    seed: bytes | None = None
    party: Party = 0
    seats: tuple[SavedSeat, ...] = ()
    order: int = 0  # that of its evening
    bind: str = ""
    port: int = 0
    peers: tuple[tuple[Address, ...], ...] = ()  # where each party was last known to be
    code: str | None = None  # of its room
    scores: tuple[int, ...] = ()  # as they stood when it was put aside
    seat: Seat | None = None  # of the person through whose `Home` it was read

    @property
    def id(self) -> bytes:
        return digest("table", self.header)

    @property
    def table(self) -> str:
        """A short name, which the folders of one game share."""
        return table_of(self.folder)

    @property
    def has_begun(self) -> bool:
        """Whether the host has said to begin. Until then the seats are only saved, and no list shows the game."""
        if not is_unused(self.folder):
            return True
        try:
            return bool(self.transcript and is_transcript_of(self.transcript, self.header))
        except OSError:
            return False

    @property
    def was_put_aside(self) -> bool:
        return bool(self.scores)

    @property
    def is_over(self) -> bool:
        """Whether it has recorded an outcome, even one that can no longer be read."""
        return is_over(self.folder)

    @property
    def outcome(self) -> Outcome | None:
        """None while it can still be resumed. Raises `Problem` if the file is damaged."""
        return read_outcome(self.folder)

    def finish(self, outcome: Outcome) -> None:
        stored.save(self.folder / "outcome.json", VERSION, outcome)

    def save(self) -> None:
        transcript, home = self.transcript, self.folder.parent.parent
        if transcript and transcript.is_relative_to(home):  # so that a home can be moved
            transcript = transcript.relative_to(home)
        file = {
            "header": self.header.hex(),
            "game": self.game,
            "names": self.names,
            "seed": self.seed and self.seed.hex(),
            "started": self.started,
            "transcript": transcript and transcript.as_posix(),
            "bind": self.bind,
            "port": self.port,
            "peers": self.peers,
            "code": self.code,
            "party": self.party,
            "seats": self.seats,
            "order": self.order,
            "scores": self.scores,
        }
        stored.save(self.folder / "seat.json", VERSION, file)

    def save_if_possible(self) -> None:
        """For changes that only make a later resume easier, so that no game stops because they cannot be written."""
        with suppress(Problem):
            self.save()

    def delete(self) -> None:
        """Its file goes first, since one that a crash had left with no journal would pass for a game that began."""
        with suppress(OSError):
            (self.folder / "seat.json").unlink(missing_ok=True)
            shutil.rmtree(self.folder)


def read_game(folder: Path) -> SavedGame | None:
    """None if there is none. Raises `Problem` if its file is damaged."""
    if not (file := stored.load(folder / "seat.json", VERSION, _GameFile)):
        return None
    home, header, seed = folder.parent.parent, bytes.fromhex(file.header), file.seed and bytes.fromhex(file.seed)
    if file.seat is not None:
        guest = home.name if home.parent.name == "guests" else None
        file.party, file.seats = file.seat, (SavedSeat(file.seat, guest, file.level),)
    # The first release's files have no checksum, but the parts that matter vouch for each other.
    is_sound = table_of(folder) == table_name(digest("table", header)) and all(
        0 <= each.seat < len(file.names) for each in file.seats
    )
    if seed:
        is_sound &= folder.name.endswith(f"-{file.party}") and PartyKeys(seed).signing.public in header
        is_sound &= (
            bool(file.seats)
            and file.party < len(file.peers)
            and (file.seat is None or len(file.peers) == len(file.names))
        )
    if not is_sound:
        raise stored.damaged(folder / "seat.json")
    return SavedGame(
        folder,
        header,
        file.game,
        file.names,
        file.started,
        transcript=home / file.transcript if file.transcript else None,
        seed=seed or None,
        party=file.party,
        seats=file.seats,
        order=file.order,
        bind=file.bind,
        port=file.port,
        peers=file.peers,
        code=file.code,
        scores=file.scores,
    )


def read_outcome(folder: Path) -> Outcome | None:
    return stored.load(folder / "outcome.json", VERSION, Outcome)


def table_name(table: bytes) -> str:
    return table[:8].hex()


def table_of(folder: Path) -> str:
    return folder.name.partition("-")[0]


def is_over(folder: Path) -> bool:
    return (folder / "outcome.json").exists()
