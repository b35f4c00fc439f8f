"""What a viewer knows and may do. Every front end draws from this, and none reads a node's notices itself.

    node ── notices ──> update.py ──> Snapshot ──> a front end ── actions.py ──> Viewer.do ──> node

A `Snapshot` is frozen, and holds facts. Its sentences are made when they are read, in the reader's language.
`viewer.py` follows a live node, and `recording.py` a transcript. Times are readings of `time.monotonic`.
"""
