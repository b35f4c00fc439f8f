"""The page's own files. They are the same for everyone, and hold nothing of any game."""

import gzip
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

STATIC = Path(__file__).parent / "static"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class Asset:
    content_type: str
    content: bytes
    packed: bytes
    etag: str


@cache
def assets() -> dict[str, Asset]:
    """By their names inside static/. A request only ever picks from these, so no path of its own is opened."""
    found = {}
    for path in sorted(STATIC.rglob("*")):
        if path.suffix in _TYPES:
            content = path.read_bytes()
            asset = Asset(_TYPES[path.suffix], content, gzip.compress(content, 6), f'"{crc32(content):x}"')
            found[path.relative_to(STATIC).as_posix()] = asset
    return found
