"""`nodealer web`: serve the owner's own page on loopback, and open it."""

import time
import webbrowser
from dataclasses import replace
from functools import partial
from threading import Event, Thread

from cli import console
from cli.arguments import Arguments
from cli.commands.player import read_phones, read_player
from cli.text.language import _
from cli.web.loop import WebLoop
from cli.web.own.site import OwnSite
from p2p.config import Control


def run(arguments: Arguments) -> int:
    config, settings = read_player(arguments)
    config = replace(config, control=Control.PERSON, port=None, stay=True)  # --port is the page's
    loop, phone_config = WebLoop(), read_phones(arguments, config)
    site = loop.call(partial(OwnSite, loop, config, settings, arguments.port or 0, phone_config))
    try:
        if arguments.json:
            console.write_json({"type": "web", "url": site.url})
        else:
            console.show(_("Your page is at this address, for as long as this command runs. Ctrl-C stops it."))
            console.write(site.url + "\n")
        if not arguments.no_open:
            Thread(target=webbrowser.open, args=(site.url,), daemon=True).start()
        while True:
            time.sleep(1)
    finally:
        closed = Event()
        loop.post(lambda: loop.start(site.close()).add_done_callback(lambda _task: closed.set()))
        while not closed.wait(0.5):  # on Windows an endless wait would ignore Ctrl-C
            pass
