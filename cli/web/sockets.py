"""A page's socket. Each page is written to by a task of its own, so one that stalls holds nobody up."""

import asyncio
import time
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from cli.web import limits
from cli.web.loop import WebLoop, as_problem
from cli.web.tab import PageHello, Request, Tab, WebPlace
from p2p.wire.rate import Allowance

FINAL = 4000  # the close code after which a page does not call again
_decoder: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)


class _SocketEnded(Exception):
    """The page has gone, or has broken a limit."""


def new_socket() -> web.WebSocketResponse:
    return web.WebSocketResponse(timeout=1, compress=False, max_msg_size=limits.MESSAGE_BYTES, autoping=False)


async def greet(socket: web.WebSocketResponse) -> PageHello | None:
    with suppress(_SocketEnded):
        if isinstance(hello := await _receive(socket), PageHello):
            return hello
    return None


async def serve_tab(loop: WebLoop, socket: web.WebSocketResponse, place: WebPlace, hello: PageHello) -> int:
    """Returns the code with which to close."""
    tab = Tab(loop, place, hello)
    tasks = [loop.start(_read(socket, tab)), loop.start(_write(socket, tab))]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        tab.depart()
        for task in tasks:
            task.cancel()
    await asyncio.wait(tasks)
    return FINAL if tab.is_final else WSCloseCode.GOING_AWAY


async def _read(socket: web.WebSocketResponse, tab: Tab) -> None:
    allowance = Allowance(limits.MESSAGES_A_SECOND, 2 * limits.MESSAGES_A_SECOND)
    with suppress(_SocketEnded):
        while allowance.take(time.monotonic()):
            if request := await _receive(socket):
                tab.receive(request)


async def _write(socket: web.WebSocketResponse, tab: Tab) -> None:
    """Only the newest state is ever sent, so nothing piles up behind a slow page."""
    is_last = False
    try:
        while not is_last:
            await tab.has_news.wait()
            is_last = tab.is_final
            async with asyncio.timeout(limits.STALLED_SECONDS):
                for message in tab.messages():
                    await socket.send_frame(message, WSMsgType.TEXT)
    except OSError:
        pass
    except Exception as error:
        tab.dismiss(as_problem(error).text)
        await _write(socket, tab)


async def _receive(socket: web.WebSocketResponse) -> Request | None:
    """None for a sign of life. A browser answers a ping even while it has stopped a hidden page's timers."""
    with suppress(OSError, msgspec.MsgspecError, RecursionError):
        try:
            message = await socket.receive(limits.SILENT_SECONDS)
        except TimeoutError:
            async with asyncio.timeout(limits.SILENT_SECONDS):
                await socket.ping()
                message = await socket.receive()
        if message.type is WSMsgType.TEXT:
            return _decoder.decode(message.data)
        if message.type in (WSMsgType.PING, WSMsgType.PONG):
            return None
    raise _SocketEnded
