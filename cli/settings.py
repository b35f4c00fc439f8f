"""What a player chose once, and need not choose again."""

import getpass

from cli.text.language import LANGUAGES
from p2p.storage import stored
from p2p.storage.home import Home
from p2p.wire import limits
from p2p.wire.names import clean

VERSION = 1


class Settings:
    """Change the attributes, then `save`. Raises `Problem` if the file is damaged or from a newer version."""

    def __init__(self, home: Home) -> None:
        self._path = home.folder / "settings.json"
        saved = stored.load(self._path, VERSION) or {}
        name, language = saved.get("name"), saved.get("language")
        self.name: str = (isinstance(name, str) and _fitted(name)) or _login_name()
        self.bell: bool = saved.get("bell") is not False
        self.language: str | None = language if language in LANGUAGES else None  # None follows the locale

    def save(self) -> None:
        stored.save(self._path, VERSION, {"name": self.name, "bell": self.bell, "language": self.language})


def _login_name() -> str:
    try:
        return _fitted(getpass.getuser()) or "Player"
    except (KeyError, OSError, ImportError):  # a user with no name, as in some containers
        return "Player"


def _fitted(name: str) -> str:
    return clean(name)[: limits.NAME_LENGTH].strip()
