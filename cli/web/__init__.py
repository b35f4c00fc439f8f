"""The browser: one more front end on the shared model, for the computer's owner and for guests' phones.

    Snapshot ──> a Screen draws blocks ──> Tab ──> sockets.py ── a whole state, as JSON ──> static/
    Viewer.do <── that button's action <── Tab <── sockets.py <── the name of a button ─────┘

A page can ask only for what its screen offers, and holds no rule and no sentence of its own. `own` serves
`nodealer web`, `phones` serves guests, and `screens` has what both show. Only `server.py` and `sockets.py` use aiohttp,
which is slow to load.
"""
