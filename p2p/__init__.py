"""The table protocol, the transcript, the journal and the ZeroMQ links. It knows no game by name."""
