"""The web server, and the guards that a request passes before it reaches a tab.

/TOKEN/              the page
/TOKEN/socket        its socket
/TOKEN/transcript    a dropped file, for the owner alone
/static/NAME         the page's scripts and styles
anything else        a sign that says how to get in
"""

import asyncio
import logging
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkstemp
from typing import Protocol, cast
from urllib.parse import urlsplit

from aiohttp import web

from cli.text.language import _, speaking
from cli.web import limits, public_pages, sockets
from cli.web.assets import Asset, assets
from cli.web.loop import WebLoop, as_problem
from cli.web.tab import WebPlace
from engine.text import Problem
from p2p.net.addresses import is_loopback, plain_host
from p2p.net.listener import Listener
from p2p.wire.limits import KIB, MIB, TRANSCRIPT_BYTES
from p2p.wire.rate import Allowance

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'{socket}; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": public_pages.POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "Server": "nodealer",
    "X-Content-Type-Options": "nosniff",
}
_ADDRESSES_KEPT = 1024
_silent = logging.Logger("aiohttp", logging.CRITICAL)  # what it would log can quote a token


@dataclass(frozen=True)
class PublicPage:
    """A page for someone who has no token."""

    status: int
    html: str = ""
    leads_to: str | None = None


class TokenChecker(Protocol):
    """Tells the server what a token opens, and what to show someone who has none."""

    def place(self, token: str) -> WebPlace | None: ...

    def public_page(self, typed: str) -> PublicPage:
        """For an address that holds no valid token."""


class WebServer:
    """It accepts connections itself, since aiohttp sets no limit on their number."""

    def __init__(
        self, loop: WebLoop, listener: Listener, checker: TokenChecker, tls: ssl.SSLContext | None = None
    ) -> None:
        self._loop, self._listener, self._checker, self._tls = loop, listener, checker, tls
        self._scheme = "https" if tls else "http"
        self._http = web.Server(self._answer, logger=_silent, access_log=None, auto_decompress=False)
        self._callers: dict[socket.socket, str] = {}
        self._allowances: dict[str, Allowance] = {}
        self._kept: set[asyncio.BaseTransport] = set()  # those of sockets and of files on their way
        self._accepting = loop.start(self._accept())

    async def close(self) -> None:
        """Pages that have been dismissed get a moment to hear why."""
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._listener.close()
        await self._let_sockets_end(0.3)
        for connection in self._http.connections:
            if connection.transport:
                connection.transport.abort()
        await self._let_sockets_end(1)

    async def _let_sockets_end(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while self._kept and time.monotonic() < until:
            await asyncio.sleep(0.01)

    async def _accept(self) -> None:
        while True:
            try:
                caller, address = await asyncio.get_running_loop().sock_accept(self._listener.socket)
            except OSError:
                await asyncio.sleep(0.1)
                continue
            self._callers = {each: host for each, host in self._callers.items() if each.fileno() >= 0}
            hosts = list(self._callers.values())
            if len(hosts) >= limits.CONNECTIONS or hosts.count(address[0]) >= limits.CONNECTIONS_FROM_ONE_ADDRESS:
                caller.close()
            else:
                self._callers[caller] = address[0]
                self._loop.start(self._connect(caller))
            await asyncio.sleep(0)  # under a flood, `sock_accept` never has to wait

    async def _connect(self, caller: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        try:
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            async with asyncio.timeout(limits.REQUEST_SECONDS):
                transport, _handler = await loop.connect_accepted_socket(self._http, caller, ssl=self._tls)
        except OSError:
            caller.close()
        else:
            loop.call_later(limits.REQUEST_SECONDS, self._expire, transport)

    def _expire(self, transport: asyncio.Transport) -> None:
        if transport in self._kept:
            asyncio.get_running_loop().call_later(limits.REQUEST_SECONDS, self._expire, transport)
        else:
            transport.abort()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        with speaking(public_pages.browser_language(request.headers.get("Accept-Language", ""))):
            if not self._is_within_rate(request.remote or ""):
                return _refusal(429, _("Too many requests. Wait a moment, and reload the page."))
            if not _names_this_computer(request):
                return _refusal(403, _("Open the address exactly as nodealer shows it."))
            first, _slash, rest = request.path[1:].partition("/")
            origin, own = request.headers.get("Origin"), f"{self._scheme}://{request.host}"
            if origin != own and (origin is not None or rest in ("socket", "transcript")):
                return _refusal(403, _("Open the address exactly as nodealer shows it."))
            is_read = request.method in ("GET", "HEAD")
            if first == "static" and is_read and rest in assets():
                return _asset(request, assets()[rest], {"Cache-Control": "no-cache"})
            if place := self._checker.place(first):
                return await self._enter(request, place, first, rest)
            if not is_read or rest:
                return _refusal(403, _("Open the address exactly as nodealer shows it."))
            public_page = self._checker.public_page(request.query.get("code", first))
            return _response(
                public_page.status, public_page.html, {"Location": public_page.leads_to} if public_page.leads_to else {}
            )

    async def _enter(self, request: web.BaseRequest, place: WebPlace, token: str, rest: str) -> web.StreamResponse:
        match request.method, rest:
            case "GET" | "HEAD", "" if not request.path.endswith("/"):
                return _response(303, "", {"Location": f"/{token}/"})
            case "GET" | "HEAD", "":
                # Older Safari does not count a socket as 'self'.
                policy = _POLICY.format(socket=f" {'wss' if self._tls else 'ws'}://{request.host}")
                return _asset(request, assets()["index.html"], {"Content-Security-Policy": policy})
            case "GET", "socket":
                return await self._serve_socket(request, lambda: self._checker.place(token))
            case "POST", "transcript" if place.take_file:
                return await self._take_file(request, place)
        return _refusal(404, _("Open the address exactly as nodealer shows it."))

    async def _serve_socket(self, request: web.BaseRequest, find: Callable[[], WebPlace | None]) -> web.StreamResponse:
        transport, page = cast(asyncio.Transport, request.transport), sockets.new_socket()
        await page.prepare(request)
        self._kept.add(transport)
        try:
            hello = await sockets.greet(page)
            if hello and (place := find()):  # the token may have been withdrawn meanwhile
                code = await sockets.serve_tab(self._loop, page, place, hello)
                with suppress(OSError):
                    async with asyncio.timeout(1):
                        await page.close(code=code)
        finally:
            self._kept.discard(transport)
            transport.abort()
        return page

    async def _take_file(self, request: web.BaseRequest, place: WebPlace) -> web.StreamResponse:
        tab = next((each for each in place.tabs if each.id == request.query.get("tab")), None)
        if not (tab and place.take_file and request.content_length is not None):
            return _response(400)
        if request.content_length > TRANSCRIPT_BYTES:
            limit = TRANSCRIPT_BYTES // MIB
            tab.complain(Problem("That file is larger than {limit} MiB, so it is no transcript.", limit=limit))
            return _response(413)
        self._kept.add(transport := cast(asyncio.Transport, request.transport))
        descriptor, name = mkstemp(".nodealer")
        try:
            with open(descriptor, "wb") as file:  # noqa: PTH123
                while piece := await asyncio.wait_for(request.content.read(256 * KIB), limits.STALLED_SECONDS):
                    file.write(piece)
        except Exception as error:
            Path(name).unlink()
            lost = Problem("The file did not arrive whole. Check that there is room on the disk, and drop it again.")
            tab.complain(lost if isinstance(error, OSError) else as_problem(error))
            return _response(400)
        finally:
            self._kept.discard(transport)
        place.take_file(tab, Path(name), request.query.get("name", ""))
        return _response(204)

    def _is_within_rate(self, address: str) -> bool:
        if len(self._allowances) > _ADDRESSES_KEPT:
            self._allowances.clear()
        fresh = Allowance(limits.REQUESTS_A_SECOND, 5 * limits.REQUESTS_A_SECOND)
        return self._allowances.setdefault(address, fresh).take(time.monotonic())


def _names_this_computer(request: web.BaseRequest) -> bool:
    """A name that someone else controls can be pointed at us, so only the numbers that were dialled will do."""
    own, named = plain_host(request.get_extra_info("sockname", ("",))[0]), request.headers.get("Host", "")
    with suppress(ValueError):
        address = urlsplit(f"//{named}")
        if address.hostname and address.port != 0 and address.netloc == named and "@" not in named:
            return plain_host(address.hostname) == own or (address.hostname == "localhost" and is_loopback(own))
    return False


def _response(status: int, html: str = "", headers: dict[str, str] | None = None) -> web.Response:
    return web.Response(status=status, text=html, content_type="text/html", headers=_HEADERS | (headers or {}))


def _refusal(status: int, text: str) -> web.Response:
    return _response(status, public_pages.message_page(_("That did not work"), [text]))


def _asset(request: web.BaseRequest, asset: Asset, headers: dict[str, str]) -> web.Response:
    headers = _HEADERS | {"ETag": asset.etag, "Vary": "Accept-Encoding"} | headers
    if request.headers.get("If-None-Match") == asset.etag:
        return web.Response(status=304, headers=headers)
    if packed := "gzip" in request.headers.get("Accept-Encoding", ""):
        headers["Content-Encoding"] = "gzip"
    body = asset.packed if packed else asset.content
    return web.Response(body=body, content_type=asset.content_type, charset="utf-8", headers=headers)
