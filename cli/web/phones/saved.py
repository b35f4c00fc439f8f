"""What a lender keeps on disk, so that guests come back to their seats and are known on another evening.

guests/ID/                 a guest's own home, with guest.json
lendings/ROOM-NAME.json    the invitation and the guests of a room, until it ends, beside any certificate
"""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from cli.model.lobby import Lobby
from engine.text import Problem
from p2p.storage import stored
from p2p.storage.home import Home
from p2p.storage.rooms import EVENING

VERSION = 1


@dataclass(frozen=True)
class _GuestFile:
    name: str
    token_hash: str


@dataclass
class KnownGuest:
    """Only a hash of the token is kept. Once it is empty, no browser is recognised as this guest."""

    folder: Path
    name: str
    token_hash: str = ""

    @property
    def id(self) -> str:
        return self.folder.name

    def has_token(self, token: str) -> bool:
        return secrets.compare_digest(_hashed(token).encode(), self.token_hash.encode())

    def set_token(self, token: str | None) -> None:
        self.token_hash = _hashed(token) if token else ""
        stored.save(self.folder / "guest.json", VERSION, _GuestFile(self.name, self.token_hash))


@dataclass(frozen=True)
class SavedLending:
    bind: str
    port: Annotated[int, Meta(ge=0, lt=2**16)]
    https: bool
    invitation: str
    code: str
    television: str
    guests: tuple[str, ...]  # their ids


def new_guest(home: Home, name: str) -> KnownGuest:
    return KnownGuest(home.folder / "guests" / secrets.token_hex(8), name)


def known_guests(home: Home) -> list[KnownGuest]:
    """One whose file is damaged is greeted as a newcomer."""
    found = []
    for path in sorted(home.folder.glob("guests/*/guest.json")):
        with suppress(Problem):
            if file := stored.load(path, VERSION, _GuestFile):
                found.append(KnownGuest(path.parent, file.name, file.token_hash))
    return found


def lending_path(home: Home, lobby: Lobby) -> Path:
    """A second terminal of this home may be in the same room, under another name, and must not lend the same seats."""
    return home.folder / "lendings" / f"{lobby.room[:8].hex()}-{_hashed(lobby.you)[:8]}.json"


def has_lendings(home: Home) -> bool:
    """Whether seats were lent this evening, and have not been taken back."""
    with suppress(OSError):
        return any(time.time() - path.stat().st_mtime < EVENING for path in home.folder.glob("lendings/*.json"))
    return False


def load_lending(path: Path) -> SavedLending | None:
    """Raises `Problem` if it is damaged."""
    return stored.load(path, VERSION, SavedLending)


def save_lending(path: Path, lending: SavedLending) -> None:
    stored.save(path, VERSION, lending)


def forget_lending(path: Path) -> None:
    for each in (path, path.with_suffix(".pem")):
        with suppress(OSError):
            each.unlink()


def _hashed(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
