"""The room's logic joined to sockets, threads, files and the clock."""
