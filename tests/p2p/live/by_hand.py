"""A guest's side of the handshake over a bare socket, so that a test can say anything."""

import os
from contextlib import suppress

from p2p.net.handshake import OUR_RELEASE, Greeting, Hello, Reply, context_of, open_channel, prove
from p2p.room.messages import Introduction, Presence
from p2p.wire.encoding import pack, unpack


def framed(data):
    return len(data).to_bytes(4) + data


def read_frame(connection):
    with connection.makefile("rb", buffering=0) as file:
        size, data = int.from_bytes(file.read(4)), b""
        while len(data) < size and (more := file.read(size - len(data))):
            data += more
        return data


def say_hello(club, release=OUR_RELEASE, change=lambda hello: hello, extend=lambda data: data, sits_out=False):
    """Returns a function that sends a sealed frame, or None if the host hangs up. Nothing more is ever read."""
    call, channel, seed = club.call(), open_channel(None, host=False), os.urandom(32)
    call.sendall(framed(release))
    theirs, greeting = read_frame(call), read_frame(call)
    channel.accept(unpack(Greeting, greeting).opening)
    context = context_of(release, theirs, greeting, channel.opening)
    introduction = Introduction(os.urandom(32), "Ewa", "person", bytes(32), b"", True, (), Presence(sits_out=sits_out))
    hello = change(Hello(prove(seed, "guest", context), prove(seed, "computer", context), extend(pack(introduction))))
    call.sendall(framed(extend(pack(Reply(channel.opening, channel.seal(extend(pack(hello))))))))
    with suppress(ConnectionError):
        if read_frame(call):
            return lambda frame: call.sendall(framed(channel.seal(frame)))
    return None
