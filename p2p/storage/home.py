"""An installation's own folder.

identity.json        the lasting identity key
friends.json         the keys and names of those played with
games/               transcripts, unless the player put them elsewhere
seats/TABLE-SEAT/    seat.json (secrets and where to listen), journal, lock, and at the end outcome.json
                     and summary.json (what statistics need of the transcript)
"""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from crypto.hashing import digest
from engine.contract import Seat
from engine.text import Problem
from p2p.judge.header import Header
from p2p.judge.keys import SEED_SIZE, SeatKeys, new_seed
from p2p.net.addresses import Address
from p2p.storage import stored

VERSION = 1  # of all the JSON files here

_Hex = Annotated[str, Meta(pattern=r"^([0-9a-f]{2})+\Z")]
_Seed = Annotated[str, Meta(pattern=rf"^([0-9a-f]{{2}}){{{SEED_SIZE}}}\Z")]


class _IdentityFile(Struct):
    seed: _Seed


class _SeatFile(Struct):
    """`SavedSeat` as seat.json spells it. A field that is added needs a default, for the files that lack it."""

    header: _Hex
    game: str
    names: tuple[str, ...]
    seat: Seat
    seed: _Seed
    started: Annotated[float, Meta(ge=0, lt=2**34)]
    transcript: Annotated[str, Meta(pattern=r"^[^\x00]+\Z")] | None  # inside the home, it is relative to that
    level: str | None
    bind: str
    port: Annotated[int, Meta(ge=0, lt=2**16)]
    peers: tuple[tuple[Address, ...], ...]
    code: str | None


@dataclass(frozen=True)
class Outcome:
    """How a game ended for a seat, kept so that listing games needs no verifying."""

    verdict: str
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]
    out: tuple[Seat, ...]


@dataclass(frozen=True)
class SavedSeat:
    """All that a seat needs to return to its game, besides the journal."""

    folder: Path
    header: bytes
    game: str
    names: tuple[str, ...]
    seat: Seat
    seed: bytes
    started: float  # seconds since 1970
    transcript: Path | None  # a host's bot writes none
    level: str | None  # of a host's bot
    bind: str
    port: int
    peers: tuple[tuple[Address, ...], ...]  # where each seat was last known to be
    code: str | None

    @property
    def table(self) -> str:
        """A short name, which the seats of one game share."""
        return _table_of(self.folder)

    @property
    def is_over(self) -> bool:
        """Whether the seat has recorded an outcome, even one that can no longer be read."""
        return _is_over(self.folder)

    @property
    def outcome(self) -> Outcome | None:
        """None while the seat can still be resumed. Raises `Problem` if the file is damaged."""
        return stored.load(self.folder / "outcome.json", VERSION, Outcome)

    def finish(self, outcome: Outcome) -> None:
        stored.save(self.folder / "outcome.json", VERSION, outcome)

    def save(self) -> None:
        transcript, home = self.transcript, self.folder.parent.parent
        if transcript and transcript.is_relative_to(home):  # so that a home can be moved
            transcript = transcript.relative_to(home)
        spelt = {
            "header": self.header.hex(),
            "seed": self.seed.hex(),
            "transcript": transcript and transcript.as_posix(),
        }
        fields = vars(self) | spelt
        stored.save(self.folder / "seat.json", VERSION, {name: fields[name] for name in _SeatFile.__struct_fields__})

    def save_addresses(self) -> None:
        """Newer addresses only make a later resume easier, so no game stops because they cannot be written."""
        with suppress(Problem):
            self.save()


class Home:
    """Finds and reads what is kept in the folder. A file that cannot be read costs only the seat that it is for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    @property
    def has_identity(self) -> bool:
        return (self.folder / "identity.json").exists()

    def identity(self) -> bytes:
        """The seed of the identity key, made at first use."""
        path = self.folder / "identity.json"
        if not (found := stored.load(path, VERSION, _IdentityFile)):
            stored.save(path, VERSION, _IdentityFile(new_seed().hex()), overwrite=False)
            found = stored.load(path, VERSION, _IdentityFile)
        if not found:
            raise stored.damaged(path)
        return bytes.fromhex(found.seed)

    def seat_folder(self, header: Header, seat: Seat) -> Path:
        return self.folder / "seats" / _folder_name(header.id, seat)

    def seat(self, header: Header, seat: Seat) -> SavedSeat | None:
        """None if that seat is not kept here. Raises `Problem` if its file is damaged."""
        return _read_seat(self.seat_folder(header, seat))

    def games(self, but: Container[str] = ()) -> list[SavedSeat]:
        """The seats that players took here, the latest first. `problems` names those that cannot be read.

        `but` holds the `table` of each game that is not wanted.
        """
        seats = self._readable(each for each in self.folder.glob("seats/*") if _table_of(each) not in but)
        return sorted((seat for seat in seats if seat.transcript), key=lambda seat: seat.started, reverse=True)

    def seats_at(self, header: Header) -> Iterator[SavedSeat]:
        """This home's seats at a table, its bots' too, as far as they can be read."""
        return self._readable(self.seat_folder(header, seat) for seat in range(len(header.players)))

    def problems(self) -> dict[Path, Problem]:
        """For each seat's folder in which a file cannot be read, what is wrong."""
        problems = {}
        for folder in sorted(self.folder.glob("seats/*")):
            try:
                _read_seat(folder)
                stored.load(folder / "outcome.json", VERSION, Outcome)
            except Problem as problem:
                problems[folder] = problem
        return problems

    def lost_seats(self) -> dict[Path, Problem]:
        """The `problems` of the seats that were still playing."""
        return {folder: problem for folder, problem in self.problems().items() if not _is_over(folder)}

    def secrets(self, header: Header, transcript: Path) -> dict[Seat, int]:
        """The card keys with which to replay a game: of the seat that wrote this file, or else of any player here."""
        players = [saved for saved in self.seats_at(header) if saved.transcript]
        own = [saved for saved in players if saved.transcript == transcript.resolve()]
        return {saved.seat: SeatKeys(saved.seed).card.secret for saved in own or players}

    def _readable(self, folders: Iterator[Path]) -> Iterator[SavedSeat]:
        for folder in folders:
            with suppress(Problem):
                if saved := _read_seat(folder):
                    yield saved


def _read_seat(folder: Path) -> SavedSeat | None:
    if not (file := stored.load(folder / "seat.json", VERSION, _SeatFile)):
        return None
    header, seed = bytes.fromhex(file.header), bytes.fromhex(file.seed)
    # The first release's files have no checksum, but the parts that matter vouch for each other.
    if not (
        folder.name == _folder_name(digest("table", header), file.seat)
        and SeatKeys(seed).signing.public in header
        and 0 <= file.seat < len(file.names) == len(file.peers)
    ):
        raise stored.damaged(folder / "seat.json")
    transcript = folder.parent.parent / file.transcript if file.transcript else None
    place = file.bind, file.port, file.peers, file.code
    return SavedSeat(
        folder, header, file.game, file.names, file.seat, seed, file.started, transcript, file.level, *place
    )


def _folder_name(table: bytes, seat: Seat) -> str:
    return f"{table[:8].hex()}-{seat}"


def _table_of(folder: Path) -> str:
    return folder.name.partition("-")[0]


def _is_over(folder: Path) -> bool:
    return (folder / "outcome.json").exists()
