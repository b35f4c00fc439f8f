"""A verified game as one page that needs nothing else: the live page's own scripts and styles, and every step."""

import json
import re
from base64 import b64encode
from dataclasses import replace
from html import escape
from pathlib import Path

import msgspec

from cli.model.recording import Recording
from cli.model.snapshot import Snapshot
from cli.text.language import _, current_language
from cli.web.assets import assets
from cli.web.blocks import Group, TableView, as_text, paragraphs
from cli.web.public_pages import hash_source
from cli.web.screens.result import draw_result
from cli.web.screens.table import draw_table
from cli.web.words import words

_START = "<!doctype html>\n<!-- nodealer replay -->\n"
_IMPORT = re.compile(r'(?m)^((?:import|export|\}).* from )"\./([\w.]+)"')


def export(recording: Recording, *, hands: bool) -> str:
    """Unless `hands`, it holds only what everyone at the table saw."""
    if not hands:
        recording = replace(recording, table=recording.table.public())
    table, result = recording.table, recording.result
    seat = table.seat if table.seat is not None else min(recording.known_hands, default=None)
    checked = [*table.about(), _("This page proves nothing by itself. The transcript does.")]
    recorded = {
        "lang": current_language(),
        "words": words(),
        "title": f"{table.rules.title}: {', '.join(table.names)}",
        "blocks": [*draw_result(table, result, None), Group(_("This table"), paragraphs(checked), folded=True)],
        "frames": [_frame(recording.at(count + 1, seat)) for count in range(len(table.moments))],
    }
    # Inside a script element only `<` can start anything, such as the element's own end.
    return _page(msgspec.json.encode(recorded, enc_hook=as_text).decode().replace("<", "\\u003c"))


def is_export(path: Path) -> bool:
    """Only a file of our own making is ever written over."""
    with path.open("rb") as file:
        return file.read(len(_START)) == _START.encode()


def _frame(snapshot: Snapshot) -> TableView:
    assert snapshot.table
    return draw_table(snapshot, snapshot.table, 0, lines=1)


def _page(recorded: str) -> str:
    index = _text("index.html")
    style = "".join(map(_text, re.findall(r'href="/static/([\w.]+\.css)"', index)))
    imports = json.dumps({"imports": {name: _as_url(source) for name, source in _modules("recorded.js").items()}})
    start = 'import "recorded.js";'
    policy = (
        f"default-src 'none'; script-src data: {hash_source(imports)} {hash_source(start)}; "
        f"style-src {hash_source(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    return (
        f'{_START}<html lang="{current_language()}">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{escape(policy)}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="color-scheme" content="light dark">\n<title>nodealer</title>\n'
        f'<style>{style}</style>\n<script type="importmap">{imports}</script>\n'
        f'<script type="application/json" id="recorded">{recorded}</script>\n<script type="module">{start}</script>\n'
        f"{index[index.index('</head>') :]}"
    )


def _modules(first: str) -> dict[str, str]:
    """It and all that it imports. A module inside a data URL has no neighbours, so each is named by the import map."""
    found: dict[str, str] = {}
    wanted = [first]
    while wanted:
        if (name := wanted.pop()) not in found:
            found[name] = _IMPORT.sub(r'\1"\2"', source := _text(name))
            wanted += (imported for _start, imported in _IMPORT.findall(source))
    return found


def _as_url(source: str) -> str:
    return "data:text/javascript;base64," + b64encode(source.encode()).decode()


def _text(name: str) -> str:
    """A browser turns a Windows line ending into a plain one before it checks a hash."""
    return assets()[name].content.decode().replace("\r\n", "\n")
