"""A live seat around the judge, with no socket, file or clock. Start at `member`."""
