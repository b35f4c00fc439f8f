"""The log file, for reporting a fault. It never holds a key, a code, a hidden card or the command line."""

import logging
import platform
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from cli import __version__

_BYTES, _OLDER_FILES = 512 * 1024, 2
_PACKAGES = ("cli", "p2p")  # libraries might log what we would not


class _LogFile(RotatingFileHandler):
    """It makes its file at the first record, and a full or read-only disk never disturbs a game."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(0o700, parents=True, exist_ok=True)
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        pass


def start_log(home: Path, command: str, *, debug: bool) -> None:
    """Warnings and errors are always kept. `debug` adds what a node does."""
    handler = _LogFile(home / "nodealer.log", "a", _BYTES, _OLDER_FILES, "utf-8", delay=True, errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"))
    for logger in map(logging.getLogger, _PACKAGES):
        for old in [each for each in logger.handlers if isinstance(each, _LogFile)]:
            logger.removeHandler(old)
            old.close()
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG if debug else logging.WARNING)
    if debug:
        facts = __version__, command, platform.python_version(), platform.platform()
        logging.getLogger(__name__).info("nodealer %s %s, on Python %s and %s", *facts)


def log_path() -> Path | None:
    """None until the log is started."""
    handlers = logging.getLogger(_PACKAGES[0]).handlers
    return next((Path(each.baseFilename) for each in handlers if isinstance(each, _LogFile)), None)
