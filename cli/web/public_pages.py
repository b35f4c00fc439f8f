"""The pages that need no token. They have no script, and say nothing about any room."""

import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape

from cli.text.language import LANGUAGES, _, current_language, speaking

_STYLE = (
    ":root{color-scheme:light dark}"
    "body{font:1.15rem/1.5 system-ui,sans-serif;max-width:30rem;margin:0 auto;padding:8vh 1.25rem}"
    "h1{font-size:1.7rem;line-height:1.2}header{font-weight:800;letter-spacing:.04em}"
    "input,button,code{font:inherit;box-sizing:border-box;display:block;width:100%;margin:.5rem 0;padding:.7rem;"
    "border:1px solid gray;border-radius:.6rem}"
    "input,code{font-family:ui-monospace,monospace;overflow-wrap:anywhere}"
    "button{background:#17603f;color:#fff;border:0;font-weight:700}"
)


def hash_source(text: str) -> str:
    """How a content policy names an inline script or style."""
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


POLICY = (
    f"default-src 'none'; style-src {hash_source(_STYLE)}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def browser_language(accept_language: str) -> str:
    codes = (part.strip()[:2].lower() for part in accept_language.split(","))
    return next((code for code in codes if code in LANGUAGES), "en")


def message_page(title: str, texts: Iterable[str], markup: str = "") -> str:
    return (
        f'<!doctype html><html lang="{current_language()}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>nodealer</title><style>{_STYLE}</style><header>nodealer</header><main><h1>{escape(title)}</h1>"
        f"{''.join(f'<p>{escape(text)}</p>' for text in texts)}{markup}</main></html>"
    )


def code_form(told: str) -> str:
    form = (
        f'<form action="/"><label for="code">{escape(_("Code"))}</label><input id="code" name="code" required '
        'autofocus autocomplete="off" autocapitalize="none" spellcheck="false" maxlength="100">'
        f"<button>{escape(_('Join'))}</button></form>"
    )
    return message_page(_("Join the table"), [told], form)


def help_page(request: bytes) -> bytes:
    """The whole HTTP response for a browser that calls a node's own port."""

    def header(name: str, value: str) -> str:
        found = re.search(rf"(?im)^{name}: *({value})\r?$", request.decode("latin-1"))
        return found[1] if found else ""

    with speaking(browser_language(header("accept-language", ".*"))):
        texts = [
            _(
                "To play in this browser, ask someone at the table to invite phones. Their screen then shows a QR code "
                "and another address."
            ),
            _("On a computer that has nodealer, type this in a terminal:"),
        ]
        command = "nodealer join " + (header("host", r"[0-9a-z.:\[\]-]{1,80}") or _("ADDRESS"))
        body = message_page(
            _("This address is for the nodealer program"), texts, f"<code>{escape(command)}</code>"
        ).encode()
    head = (
        f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {len(body)}\r\n"
        f"Content-Security-Policy: {POLICY}\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n"
    )
    return head.encode() + body
