"""The browser: one more front end on the shared model, for the computer's owner and for guests' phones.

    Snapshot ──> a Screen draws blocks ──> Tab ──> server.py ── a whole state, as JSON ──> static/
    Viewer.do <── the button's own action <── Tab <── server.py <── the name of that button ──┘

A page can ask only for what its screen offers, and holds no rule and no sentence of its own. `owner.py` serves
`nodealer web`, and `lender.py` the phones. This file imports nothing, since aiohttp is slow to load.
"""
