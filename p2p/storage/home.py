"""An installation's own folder.

identity.json        the lasting identity key
games/               transcripts, unless --transcript put them elsewhere
seats/TABLE-SEAT/    seat.json (secrets and where to listen), journal, lock, and at the end outcome.json
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from engine.contract import Seat
from engine.text import Problem
from p2p.judge.header import Header
from p2p.judge.keys import SEED_SIZE, SeatKeys, new_seed
from p2p.net.addresses import Address
from p2p.storage import stored

VERSION = 1  # of all the JSON files here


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
    def outcome(self) -> Outcome | None:
        """None while the seat can still be resumed."""
        path = self.folder / "outcome.json"
        if (content := stored.load(path, VERSION)) is None:
            return None
        try:
            return Outcome(content["verdict"], *(tuple(map(int, content[key])) for key in ("scores", "winners", "out")))
        except (LookupError, TypeError, ValueError):
            raise stored.damaged(path) from None

    def finish(self, outcome: Outcome) -> None:
        stored.save(self.folder / "outcome.json", VERSION, asdict(outcome))

    def save(self) -> None:
        transcript, home = self.transcript, self.folder.parent.parent
        if transcript and transcript.is_relative_to(home):  # so that a home can be moved
            transcript = transcript.relative_to(home)
        content = asdict(self) | {
            "header": self.header.hex(),
            "seed": self.seed.hex(),
            "transcript": transcript and transcript.as_posix(),
        }
        del content["folder"]
        stored.save(self.folder / "seat.json", VERSION, content)


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def identity(self) -> bytes:
        """The seed of the identity key, made at first use."""
        path = self.folder / "identity.json"
        if not path.exists():
            stored.save(path, VERSION, {"seed": new_seed().hex()}, overwrite=False)
        with suppress(LookupError, TypeError, ValueError):
            return _seed((stored.load(path, VERSION) or {})["seed"])
        raise stored.damaged(path)

    def seat_folder(self, header: Header, seat: Seat) -> Path:
        return self.folder / "seats" / f"{header.id[:8].hex()}-{seat}"

    def games(self) -> list[SavedSeat]:
        """The seats that players took here, the latest first. One that cannot be read does not hide the others."""
        seats = []
        for path in self.folder.glob("seats/*/seat.json"):
            with suppress(Problem):
                seats.append(_read_seat(path))
        return sorted((seat for seat in seats if seat.transcript), key=lambda seat: seat.started, reverse=True)

    def seats_at(self, header: Header) -> Iterator[SavedSeat]:
        """This home's seats at a table, its bots' too."""
        for seat in range(len(header.players)):
            if (path := self.seat_folder(header, seat) / "seat.json").exists():
                yield _read_seat(path)

    def secrets(self, header: Header, transcript: Path) -> dict[Seat, int]:
        """The card keys with which to replay a game: of the seat that wrote this file, or else of any player here."""
        players = [saved for saved in self.seats_at(header) if saved.transcript]
        own = [saved for saved in players if saved.transcript == transcript.resolve()]
        return {saved.seat: SeatKeys(saved.seed).card.secret for saved in own or players}


def _read_seat(path: Path) -> SavedSeat:
    content = stored.load(path, VERSION) or {}
    try:
        return SavedSeat(
            path.parent,
            bytes.fromhex(content["header"]),
            str(content["game"]),
            tuple(map(str, content["names"])),
            int(content["seat"]),
            _seed(content["seed"]),
            float(content["started"]),
            content["transcript"] and path.parents[2] / content["transcript"],
            content["level"],
            str(content["bind"]),
            int(content["port"]),
            tuple(tuple(Address(str(each["host"]), int(each["port"])) for each in peer) for peer in content["peers"]),
            content["code"],
        )
    except (LookupError, TypeError, ValueError):
        raise stored.damaged(path) from None


def _seed(text: str) -> bytes:
    if len(seed := bytes.fromhex(text)) != SEED_SIZE:
        raise ValueError(text)
    return seed
