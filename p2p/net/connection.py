"""A TCP connection that carries frames, each after its 4-byte length. Once the handshake is done, all are sealed."""

import asyncio
import socket
from contextlib import suppress

from crypto.code import CodeChannel
from crypto.group import Invalid
from p2p.wire import limits
from p2p.wire.encoding import Malformed

_SIZE = 4


class Gone(Exception):
    """The other side closed the connection, or has been silent for too long."""


class Connection:
    """Writing never waits. A side that does not read is `congested` first, and then cut off."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.channel: CodeChannel | None = None

    @classmethod
    async def over(cls, connected: socket.socket) -> "Connection":
        return cls(*await asyncio.open_connection(sock=connected, limit=limits.HANDSHAKE_FRAME_BYTES))

    @property
    def congested(self) -> bool:
        return self.writer.transport.get_write_buffer_size() > limits.ROOM_FRAME_BYTES

    async def read_exactly(self, size: int) -> bytes:
        try:
            return await self.reader.readexactly(size)
        except (OSError, EOFError):
            raise Gone from None

    async def read(self, first: bytes = b"") -> bytes:
        """The next frame, of which `first` has been read. Raises `Malformed` before it reads one that is too long."""
        size = int.from_bytes(first + await self.read_exactly(_SIZE - len(first)))
        if size > (limits.ROOM_FRAME_BYTES if self.channel else limits.HANDSHAKE_FRAME_BYTES):
            raise Malformed
        frame = await self.read_exactly(size)
        try:
            return self.channel.open(frame) if self.channel else frame
        except Invalid:
            raise Malformed from None

    def write(self, frame: bytes) -> None:
        frame = self.channel.seal(frame) if self.channel else frame
        if self.writer.transport.get_write_buffer_size() > limits.UNSENT_BYTES:
            self.abort()
        elif not self.writer.is_closing():
            self.writer.write(len(frame).to_bytes(_SIZE) + frame)

    async def close(self, seconds: float = 1) -> None:
        """Lets the other side read our last frames. Closing with its bytes unread would reset the connection."""
        try:
            with suppress(OSError):
                async with asyncio.timeout(seconds):
                    self.writer.write_eof()
                    while await self.reader.read(limits.HANDSHAKE_FRAME_BYTES):
                        await asyncio.sleep(0.01)
        finally:
            self.abort()

    def abort(self) -> None:
        self.writer.transport.abort()
